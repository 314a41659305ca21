/** Each float operation alone on many operands, against WGSL's bound for it. */
import type { Profile, Suite } from '../../harness/engine/suite.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { FORMATS } from '../../harness/kernel/formats.ts';
import { countOf } from '../../harness/kernel/types.ts';
import { singleCaseSuite } from '../arbitrary.ts';
import { measuring } from './measure.ts';
import { consecutiveFloats, sampleOperands, sampleSeams } from './sample.ts';
import { caseFor, isUnary, SUBJECTS, type Subject, subjectNamed } from './subjects.ts';

const SMOKE = ['divide/f32', 'exp/f32', 'log/f32', 'sin/f32', 'sqrt/f16'];

/** The full profile adds a case such as `accuracy/log/f32.dense`, which for a unary f16 builtin has every input. */
const DENSE = '.dense';
const DENSE_ROWS = 2 ** 16;

const KEYS: Readonly<Record<Profile, readonly string[]>> = {
  smoke: SMOKE,
  gate: [...SUBJECTS.keys()],
  full: [...SUBJECTS.keys()].flatMap((key) => [key, key + DENSE]),
};

/** Most go to the approximations of one operand, whose errors can hide in a short stretch. */
function rowsFor(subject: Subject): number {
  if (countOf(subject.overload.parameters[0]!) || countOf(subject.overload.result)) return 512;
  return isUnary(subject) && subject.operation.accuracy === 'bounded' && subject.format.name === 'f32'
    ? 8192
    : 2048;
}

const sampledSubject = (id: string): Subject => subjectNamed(id.slice('accuracy/'.length).replace(DENSE, ''));

export const accuracy: Suite<Case> = singleCaseSuite({
  name: 'accuracy',
  description: "each float builtin and operator, densely sampled, against WGSL's error bound",
  ids: (profile) => KEYS[profile].map((key) => `accuracy/${key}`),
  generate(id, random) {
    const subject = sampledSubject(id);
    const dense = id.endsWith(DENSE);
    if (dense && isUnary(subject) && subject.format.name === 'f16') {
      return caseFor(id, subject, [consecutiveFloats(FORMATS.f16, 0, DENSE_ROWS)]);
    }
    const rows = rowsFor(subject) * (dense ? 16 : 1);
    const [first, ...others] = sampleOperands(random, subject, rows);
    return caseFor(id, subject, [[...first!, ...sampleSeams(random, subject, 2 * rows)], ...others]);
  },
  measure: measuring(sampledSubject),
});

/** A case of the sweep has the inputs whose bits start with the three hex digits of its id. */
const CHUNK = 2 ** 20;

const sweptSubject = (id: string): Subject => subjectNamed(`${id.split('/')[1]}/f32`);

function sweepIds(): string[] {
  const chunks = Array.from({ length: 2 ** 32 / CHUNK }, (_, i) => `0x${i.toString(16).padStart(3, '0')}`);
  return [...SUBJECTS.values()]
    .filter((subject) => isUnary(subject) && subject.format.name === 'f32')
    .flatMap(({ operation }) => chunks.map((chunk) => `sweep/${operation.name}/${chunk}`));
}

export const sweep: Suite<Case> = {
  ...singleCaseSuite({
    name: 'sweep',
    description: 'all 2^32 inputs of a unary f32 builtin; runs only when named, as in sweep/log',
    ids: sweepIds,
    generate: (id) =>
      caseFor(id, sweptSubject(id), [
        consecutiveFloats(FORMATS.f32, Number(id.split('/')[2]) * CHUNK, CHUNK),
      ]),
    measure: measuring(sweptSubject),
  }),
  onlyWhenNamed: true,
  slowToJudge: true,
};
