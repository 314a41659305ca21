/** What turns a run red, for the reports that CI systems read. */
import { conclude, EXIT } from '../harness/results/exit-code.ts';
import type { Result, Run } from '../harness/results/schema.ts';
import { isTrouble } from './standing.ts';
import { detailLines, replayCommand } from './summary.ts';

export interface Alarm {
  readonly backend: string;
  /** A backend that went missing has none. */
  readonly case?: string;
  /** A status, or a kind of difference from the baseline. */
  readonly kind: string;
  readonly headline: string;
  readonly result?: Result;
  /** A file that could not be used. */
  readonly file?: string;
}

/** What keeps a run from passing, although no result shows it. */
function alarmsOfWhole(run: Run): Alarm[] {
  const alarm = { backend: 'gpuconform', kind: 'error' };
  if (run.unusable)
    return run.unusable.map(({ file, message }) => ({ ...alarm, case: file, file, headline: message }));
  const { code, reason } = conclude(run);
  const isShown = run.results.some(({ status }) => status === 'error');
  return code === EXIT.couldNotTest && !isShown ? [{ ...alarm, case: 'the run', headline: reason }] : [];
}

/** Errors of the harness; and the differences from the baseline or, with none, the failures that are not known. */
export function alarmsOf(run: Run): Alarm[] {
  const { results, gate } = run;
  const own = results
    .filter((result) => result.status === 'error' || (!gate && isTrouble(result) && !result.known))
    .map((result) => ({
      backend: result.backend,
      case: result.case,
      kind: result.status,
      headline: result.status,
      result,
    }));
  const byKey = new Map(results.map((result) => [`${result.backend} ${result.case}`, result]));
  const surprises = (gate?.surprises ?? []).map(({ detail, ...surprise }) => ({
    ...surprise,
    headline: `${surprise.kind}: ${detail}`,
    result: byKey.get(`${surprise.backend} ${surprise.case}`),
  }));
  return [...alarmsOfWhole(run), ...own, ...surprises];
}

export function alarmDetails(run: Run, { result }: Alarm): string[] {
  return result ? [...detailLines(result), `replay: ${replayCommand(run, result)}`] : [];
}
