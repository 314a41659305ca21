import { Presets, SingleBar } from 'cli-progress';
import { plural } from '../harness/results/exit-code.ts';

export interface Progress {
  advance(cases: number, failures: number): void;
  stop(): void;
}

const LINE_INTERVAL_MS = 10_000;

/** On standard error: a bar on a terminal, and elsewhere a plain line now and then. */
export function startProgress(total: number): Progress {
  let done = 0;
  let failed = 0;
  let lastLine = performance.now();
  const format = '{bar} {value}/{total} cases, {failed} failed, {duration_formatted}';
  const bar =
    process.stderr.isTTY && !process.env.CI
      ? new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic)
      : undefined;
  bar?.start(total, 0, { failed });
  return {
    advance(cases, failures) {
      done += cases;
      failed += failures;
      if (bar) bar.update(done, { failed });
      else if (performance.now() - lastLine >= LINE_INTERVAL_MS || done === total) {
        lastLine = performance.now();
        console.error(`${done}/${total} cases, ${plural(failed, 'failure')}`);
      }
    },
    stop: () => bar?.stop(),
  };
}
