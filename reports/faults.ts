/** What is broken on a backend, and where the evidence points. */
import { gistOf } from '../harness/engine/verdict.ts';
import { groupBy } from '../harness/kernel/group-by.ts';
import type { Finding, Result } from '../harness/results/schema.ts';
import { countResults, HELD_TO, type Status } from '../harness/results/status.ts';
import { isTrouble } from './standing.ts';
import { backendLabel, isOfFiles } from './summary.ts';
import type { Column } from './survey.ts';

/** A finding with its results; or, where nothing was reduced, failures that look alike. */
export interface Fault {
  /** Unique in its column. */
  readonly id: string;
  readonly column: Column;
  readonly status: Status;
  readonly title: string;
  readonly results: readonly Result[];
  readonly cases: number;
  readonly known: boolean;
  readonly tooLittle?: boolean;
  readonly finding?: Finding;
}

/** New faults before known ones, and then those that fail the most cases. */
export function byWeight(a: Fault, b: Fault): number {
  return Number(a.known) - Number(b.known) || b.cases - a.cases;
}

export function faultsOf(column: Column): Fault[] {
  const { run } = column;
  const findings = new Map(run.findings.map((finding) => [finding.id, finding]));
  const familyOf = ({ case: id }: Result): string =>
    isOfFiles(run) || id.startsWith('regressions/') ? id : id.replace(/^([^/]+(\/[a-z][^/]*)?).*/i, '$1');
  const hasSymptom = ({ status, message }: Result): boolean =>
    Boolean(message) && ['rejected', 'crash', 'error'].includes(status);
  const lookOf = (result: Result): string =>
    hasSymptom(result) ? gistOf(result.message!) : familyOf(result);
  const groups = groupBy(
    column.results.filter(isTrouble),
    (result) => result.finding ?? `${result.status} ${lookOf(result)}`,
  );
  return [...groups]
    .map(([id, results]): Fault => {
      const finding = findings.get(id);
      return {
        id,
        column,
        status: finding?.status ?? results[0]!.status,
        title: finding?.title ?? lookOf(results[0]!),
        results,
        cases: countResults(results),
        known: results.every(({ known }) => known),
        tooLittle: results[0]!.tooLittle,
        finding,
      };
    })
    .sort(byWeight);
}

/** The results of the fault's first case, on every backend of its run. */
function firstWitnesses({ results, column }: Fault): Result[] {
  const first = results[0]!;
  const isOther = (other: Result): boolean =>
    other.case === first.case && other.seed === first.seed && other.backend !== first.backend;
  return [first, ...column.run.results.filter(isOther)];
}

/** The results of the fault's reduced case, or else of its first, on every backend of its run. */
export function witnessesOf(fault: Fault): readonly Result[] {
  return fault.finding?.results ?? firstWitnesses(fault);
}

/** A refused kernel may be reduced to one that writes nothing, which no backend can pass. */
function tellingWitnesses(fault: Fault): readonly Result[] {
  const witnesses = witnessesOf(fault);
  const isTelling = witnesses.slice(1).some(({ status }) => status === 'pass' || status === fault.status);
  return isTelling ? witnesses : firstWitnesses(fault);
}

export interface Suspicion {
  readonly suspect: string;
  readonly reason: string;
}

/** The reference has judged the result. What the other backends do only hints at the layer that is at fault. */
export function suspicionOf(fault: Fault): Suspicion {
  const { backend, run } = fault.column;
  if (fault.status === 'error' && fault.results.some(({ abandoned }) => abandoned))
    return {
      suspect: `${backendLabel(backend)} or its driver`,
      reason: 'The backend was given up, so these cases did not run.',
    };
  if (fault.status === 'error')
    return {
      suspect: 'gpuconform',
      reason: 'The harness itself failed. This says nothing about the backend.',
    };
  if (fault.status === 'undetermined')
    return { suspect: 'the case', reason: 'Less of it could be checked than --min-checked asks.' };
  const held = fault.results[0]!.notes?.find((note) => note.startsWith(HELD_TO));
  if (held) return { suspect: 'either of two backends', reason: `There is no reference: ${held}.` };
  const witnesses = tellingWitnesses(fault);
  if (witnesses[0]?.native && isOfFiles(run)) {
    return {
      suspect: 'the hand-written version first',
      reason: 'It ran as it was written, and may not compute what the case expects.',
    };
  }
  const others = (test: (status: Status) => boolean) =>
    run.backends.filter(
      ({ id }) => id !== backend.id && witnesses.some((each) => each.backend === id && test(each.status)),
    );
  const [passing, failing] = [
    others((status) => status === 'pass'),
    others((status) => status === fault.status),
  ];
  const names = (backends: typeof passing): string => backends.map(backendLabel).join(', ');
  const sharesDriver = ({ device, api }: typeof backend): boolean =>
    device === backend.device && api === backend.api;
  const own = backendLabel(backend);
  const passes = `It passes on ${names(passing)}.`;
  const fails = `It also fails on ${names(failing)}.`;

  if (passing.length === 0 && failing.length === 0)
    return {
      suspect: `${own}, with nothing to compare`,
      reason: 'No other backend of the run passes it, or fails it in this way.',
    };
  if (passing.length === 0) {
    return {
      suspect: 'every backend that ran it',
      reason: `${fails} None passes, so check the kernel and the allowed values against the spec first.`,
    };
  }
  if (failing.some(sharesDriver) && !passing.some(sharesDriver)) {
    return {
      suspect: `${names([backend, ...failing.filter(sharesDriver)])}, or their ${backend.api} driver`,
      reason: `${fails} ${passes} Every backend tried on this device's ${backend.api} driver fails, so either the driver is at fault, or they make the same mistake.`,
    };
  }
  if (failing.length > 0) return { suspect: `${own}, ${names(failing)}`, reason: `${fails} ${passes}` };
  if (passing.some(sharesDriver)) {
    return {
      suspect: `${own} itself`,
      reason: `${passes} The same device and API pass under ${names(passing.filter(sharesDriver))}, which points at ${own}, or at code of its making that the driver mishandles.`,
    };
  }
  const lowered = backend.languages[0] !== 'wgsl' && !witnesses[0]?.native;
  const caveat = lowered ? ' It ran a translation of the kernel, so read that source too.' : '';
  return { suspect: `${own} or its driver`, reason: passes + caveat };
}
