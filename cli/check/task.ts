/** The work of checking one subject on every backend. */
import type { Evaluation } from '../../harness/engine/evaluate.ts';
import { isFinal, withInputSet, withUnrunSets } from '../../harness/engine/input-sets.ts';
import type { Result } from '../../harness/results/schema.ts';
import { withNote } from '../../harness/results/status.ts';
import { checkedShare } from '../../reports/summary.ts';
import type { Task } from '../campaign.ts';
import type { Rig } from '../rig.ts';
import type { Subject } from './case-files.ts';
import { servingTwin } from './twin.ts';
import { withheldFrom } from './twin-command.ts';

/** A result that compared too few values is no pass, nor is one of a case in which nothing was checked at all. */
function heldTo(least: number, result: Result, all: readonly Result[]): Result {
  const { status, checked, undetermined } = result;
  const judged = status === 'pass' || status === 'undetermined';
  const hollow = least > 0 && status === 'undetermined' && all.every((each) => each.checked === 0);
  if (!judged || (checked >= least * (checked + undetermined) && !hollow)) return result;
  const note = `only ${checkedShare(result)} of the values were checked, less than --min-checked`;
  return withNote({ ...result, status: 'undetermined', tooLittle: true }, note);
}

/** `onProblem` is told of whatever the evaluation throws, and the task then has no results. */
export function taskFor(
  { file, first, more, twin, avoided }: Subject,
  minChecked: number,
  onProblem: (error: unknown) => void,
): Task {
  let subject = first;
  const evaluateSets = async ({ pool, backends }: Rig): Promise<Evaluation> => {
    let sum: Evaluation | undefined;
    const sets = more?.sets ?? 1;
    let index = 0;
    for (; index < sets && !(sum && isFinal(sum)); index++) {
      subject = index === 0 ? first : more!.inputSet(index);
      const work = { subject, backends: backends.map(({ id }) => id) };
      const { anchored, ...next } = await (twin
        ? servingTwin(twin, subject, (twinChannel) =>
            pool.call('case', { ...work, twinChannel, twinLacks: withheldFrom(twin, subject) }),
          )
        : pool.call('case', work));
      subject = anchored ?? subject;
      sum = more ? withInputSet(sum, next, index) : next;
    }
    return {
      cases: sum!.cases.map((info) => ({ ...info, file, avoided })),
      results: withUnrunSets(sum!.results, sets - index).map((result) =>
        heldTo(minChecked, result, sum!.results),
      ),
    };
  };
  return {
    cases: 1,
    /** With the inputs that ran last, which are those of any failure. */
    get subject() {
      return subject;
    },
    evaluate: (rig) =>
      evaluateSets(rig).catch((error) => {
        onProblem(error);
        return { cases: [], results: [] };
      }),
  };
}
