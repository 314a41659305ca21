/** A run as JUnit XML. Its failures are just those that fail the run: a known failure is a skipped test. */
import { groupBy } from '../harness/kernel/group-by.ts';
import { plural, skippedIn } from '../harness/results/exit-code.ts';
import { isFailure, type Result, type Run } from '../harness/results/schema.ts';
import { type Alarm, alarmDetails, alarmsOf } from './alarms.ts';
import { isOfFiles } from './summary.ts';
import { markupText } from './text.ts';

interface Test {
  readonly backend: string;
  readonly name: string;
  readonly outcome?: 'failure' | 'error' | 'skipped';
  readonly type?: string;
  readonly message?: string;
  readonly body?: string;
}

function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content = '',
): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = [name, ...given.map(([key, value]) => `${key}="${markupText(String(value))}"`)].join(' ');
  return content ? `<${start}>${content}</${name}>` : `<${start}/>`;
}

/** A hunt meets one id with many seeds. */
function nameOf({ case: id, seed, count, status }: Result): string {
  if (count !== undefined) return `${id} (${count} ${status})`;
  return seed === undefined ? id : `${id} (seed ${seed})`;
}

function alarmedTest(run: Run, alarm: Alarm): Test {
  return {
    backend: alarm.backend,
    name: alarm.result ? nameOf(alarm.result) : (alarm.case ?? 'backend'),
    outcome: alarm.kind === 'error' ? 'error' : 'failure',
    type: alarm.kind,
    message: alarm.headline,
    body: alarmDetails(run, alarm).join('\n'),
  };
}

function quietTest(result: Result): Test {
  const { backend, status, message, finding, unrunSets } = result;
  const test = { backend, name: nameOf(result) };
  if (status === 'pass' && unrunSets)
    return {
      ...test,
      outcome: 'skipped',
      message: `another backend left ${plural(unrunSets, 'input set')} unrun`,
    };
  if (status === 'pass') return test;
  const [label, detail] = isFailure(status) ? [`known ${status}`, finding] : [status, message];
  return { ...test, outcome: 'skipped', message: detail ? `${label}: ${detail}` : label };
}

function countsOf(tests: readonly Test[]): Record<string, number> {
  const count = (wanted: Test['outcome']): number => tests.filter(({ outcome }) => outcome === wanted).length;
  return {
    tests: tests.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
}

export function junitReport(run: Run): string {
  const alarms = alarmsOf(run);
  const alarmed = new Set(alarms.map(({ result }) => result));
  const tests = [
    ...alarms.map((alarm) => alarmedTest(run, alarm)),
    ...run.results.filter((result) => !alarmed.has(result)).map(quietTest),
    ...run.backends.flatMap(({ id: backend }) =>
      skippedIn(run, backend).map(
        (name): Test => ({ backend, name, outcome: 'skipped', message: 'the baseline skips it' }),
      ),
    ),
  ];
  const suiteOf = ({ backend, name }: Test): string =>
    `${backend}.${isOfFiles(run) ? 'files' : name.split('/')[0]}`;
  const suites = [...groupBy(tests, suiteOf)].map(([classname, own]) => {
    const cases = own.map(({ name, outcome, type, message, body = '' }) =>
      element(
        'testcase',
        { classname, name },
        outcome && element(outcome, { type, message }, markupText(body)),
      ),
    );
    return element('testsuite', { name: classname, ...countsOf(own) }, `\n${cases.join('\n')}\n`);
  });
  const totals = { name: 'gpuconform', ...countsOf(tests), time: run.seconds };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, `\n${suites.join('\n')}\n`)}\n`;
}
