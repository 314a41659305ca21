/** What every runner must do. The kernels are too plain for a compiler to get wrong, so a failure is the runner's. */
import type { Backend, Job, JobDispatch, Outcome } from '../harness/engine/protocol.ts';
import {
  bytesOf,
  knownDispatch,
  knownJob,
  knownModule,
  type TextLanguage,
  textLanguageOf,
  wordsOf,
} from './known-kernels.ts';

export interface CheckResult {
  readonly name: string;
  readonly verdict: 'pass' | 'fail' | 'not applicable';
  /** What was wrong, or why the check does not apply. */
  readonly detail?: string;
}

interface Subject {
  readonly backend: Backend;
  readonly language: TextLanguage;
  /** Runs a job, which must have an outcome of this kind. */
  expectKind(job: Job, kind: Outcome['kind']): Promise<Outcome>;
  /** Runs a job, which must leave these words in its allocations. */
  expectWords(job: Job, allocations: readonly (readonly number[])[]): Promise<void>;
}

class Breach extends Error {}

const SRC = [1, 20, 300, 4000, 0x80000000, 0xfffffffe, 7, 0];
const PLUS_ONE = 'dst[i] = src[i] + 1u';
const NOT_A_KERNEL = 'dst[i] = undeclared';
const FIRST = { allocation: 0 };
const SECOND = { allocation: 1 };

/** An invocation's place along an axis of the grid. */
const POSITION: Record<TextLanguage, (axis: 'x' | 'y' | 'z') => string> = {
  wgsl: (axis) => `id.${axis}`,
  msl: (axis) => `id.${axis}`,
  opencl: (axis) => `get_global_id(${'xyz'.indexOf(axis)})`,
  cuda: (axis) => `(blockIdx.${axis} * blockDim.${axis} + threadIdx.${axis})`,
};

const plus = (addend: number, words = SRC) => words.map((word) => (word + addend) >>> 0);
const filler = (count: number) => Array.from({ length: count }, (_, index) => 0xa5a50000 + index);
const compileJob = (language: TextLanguage, statement: string, entryPoint = 'entry'): Job => ({
  kind: 'compile',
  modules: [knownModule(language, statement)],
  pipelines: [{ module: 0, entryPoint }],
});

/** A check that does not apply returns the reason. */
const CHECKS: Record<string, (subject: Subject) => Promise<unknown>> = {
  'runs every workgroup and returns every allocation': ({ language, expectWords }) =>
    expectWords(knownJob(language, PLUS_ONE, SRC), [SRC, plus(1)]),

  'launches in three dimensions'({ language, expectWords }) {
    const at = `i + 8u * ${POSITION[language]('y')} + 48u * ${POSITION[language]('z')}`;
    const src = filler(8 * 6 * 15);
    const job = knownJob(language, `dst[${at}] = src[${at}] + 1u`, src);
    const source = job.modules[0]!.source.replace('@workgroup_size(4)', '@workgroup_size(4, 2, 3)');
    const dispatch: JobDispatch = { ...job.dispatches[0]!, workgroupSize: [4, 2, 3], workgroups: [2, 3, 5] };
    return expectWords({ ...job, modules: [{ language, source }], dispatches: [dispatch] }, [
      src,
      plus(1, src),
    ]);
  },

  'uploads outputs too': ({ language, expectWords }) =>
    expectWords(
      knownJob(
        language,
        'dst[i] += src[i]',
        SRC,
        SRC.map(() => 5),
      ),
      [SRC, plus(5)],
    ),

  'binds at offsets and leaves the rest alone'({ backend, language, expectWords }) {
    const offset = Math.max(256, backend.info.limits.minStorageBufferOffsetAlignment ?? 0);
    const src = [...filler(offset / 4), ...SRC, ...filler(3)];
    const dst = (words: number[]) => [...filler(offset / 2), ...words, ...filler(5)];
    const dispatch = knownDispatch(SRC.length, { ...FIRST, offset }, { ...SECOND, offset: 2 * offset });
    return expectWords({ ...knownJob(language, PLUS_ONE, src, dst(SRC)), dispatches: [dispatch] }, [
      src,
      dst(plus(1)),
    ]);
  },

  'runs dispatches in order, from several modules'({ language, expectWords }) {
    const job = {
      ...knownJob(language, PLUS_ONE, SRC),
      modules: [knownModule(language, PLUS_ONE), knownModule(language, 'dst[i] = src[i] + 10u')],
      dispatches: [
        knownDispatch(SRC.length, FIRST, SECOND),
        knownDispatch(SRC.length, SECOND, FIRST, 1),
        knownDispatch(SRC.length, FIRST, SECOND),
      ],
    };
    return expectWords(job, [plus(11), plus(12)]);
  },

  'returns an allocation that is not bound, whatever its size': async ({ language, expectKind }) => {
    const job = knownJob(language, PLUS_ONE, SRC);
    const odd = Uint8Array.of(1, 2, 3, 4, 5, 6);
    const outcome = await expectKind({ ...job, allocations: [...job.allocations, odd] }, 'done');
    const returned = String(outcome.kind === 'done' && outcome.allocations![2]);
    if (returned !== String(odd)) throw new Breach(`the bytes ${odd} came back as ${returned}`);
  },

  'carries a megabyte'({ language, expectWords }) {
    const src = filler(2 ** 17);
    return expectWords(knownJob(language, PLUS_ONE, src), [src, plus(1, src)]);
  },

  async 'passes arguments by value'({ language, expectWords }) {
    if (language === 'wgsl') return 'WGSL has no such arguments';
    const dispatch = knownDispatch(SRC.length, FIRST, SECOND);
    const job: Job = {
      ...knownJob(language, PLUS_ONE, SRC),
      modules: [knownModule(language, 'dst[i] = src[i] + k.x * k.y', true)],
      dispatches: [
        { ...dispatch, arguments: [...dispatch.arguments, { kind: 'value', bytes: bytesOf([6, 7]) }] },
      ],
    };
    return expectWords(job, [SRC, plus(42)]);
  },

  async "gives a module's options to the compiler"({ language, expectWords }) {
    if (language === 'wgsl') return 'WGSL has none';
    const module = { ...knownModule(language, 'dst[i] = src[i] + ADDEND'), options: ['-DADDEND=3u'] };
    return expectWords({ ...knownJob(language, PLUS_ONE, SRC), modules: [module] }, [SRC, plus(3)]);
  },

  async 'sets overridable constants for each dispatch'({ language, expectWords }) {
    if (language !== 'wgsl') return 'only WGSL has them';
    const job: Job = {
      ...knownJob(language, PLUS_ONE, SRC),
      modules: [
        { language, source: `override k = 1u;\n${knownModule(language, 'dst[i] = src[i] + k').source}` },
      ],
      dispatches: [
        { ...knownDispatch(SRC.length, FIRST, SECOND), constants: { k: 42 } },
        knownDispatch(SRC.length, SECOND, FIRST),
      ],
    };
    return expectWords(job, [plus(43), plus(42)]);
  },

  async 'binds by group, past one that is not used'({ language, expectWords }) {
    if (language !== 'wgsl') return 'only WGSL has groups';
    const job = knownJob(language, PLUS_ONE, SRC);
    const source = job.modules[0]!.source.replace('@group(0) @binding(1)', '@group(2) @binding(1)');
    const dispatch = job.dispatches[0]!;
    const moved = dispatch.arguments.map((argument, index) => ({ ...argument, group: 2 * index }));
    return expectWords(
      { ...job, modules: [{ language, source }], dispatches: [{ ...dispatch, arguments: moved }] },
      [SRC, plus(1)],
    );
  },

  'compiles without running': ({ language, expectKind }) =>
    expectKind(compileJob(language, PLUS_ONE), 'done'),

  async 'rejects an invalid kernel, and says why'({ language, expectKind }) {
    for (const job of [compileJob(language, NOT_A_KERNEL), knownJob(language, NOT_A_KERNEL, SRC)]) {
      if (!(await expectKind(job, 'rejected')).log) throw new Breach('the log is empty');
    }
  },

  async 'checks a module that has no pipeline'({ backend, language, expectKind }) {
    if (backend.info.directLanguage) return 'a translator needs an entry point';
    return expectKind(
      { kind: 'compile', modules: [knownModule(language, NOT_A_KERNEL)], pipelines: [] },
      'rejected',
    );
  },

  'rejects an entry point that is not there': ({ language, expectKind }) =>
    expectKind(compileJob(language, PLUS_ONE, 'absent'), 'rejected'),

  async 'goes on after a rejection'({ language, expectKind, expectWords }) {
    await expectKind(knownJob(language, NOT_A_KERNEL, SRC), 'rejected');
    await expectWords(knownJob(language, PLUS_ONE, SRC), [SRC, plus(1)]);
  },

  async 'answers a probe'({ backend, expectKind }) {
    const [name] = backend.info.probes;
    return name === undefined ? 'it has no probes' : expectKind({ kind: 'probe', name }, 'done');
  },

  async 'starts again after it was killed'({ backend, language, expectWords }) {
    await backend.close();
    await expectWords(knownJob(language, PLUS_ONE, SRC), [SRC, plus(1)]);
  },
};

/** Runs each check in turn. `timeoutMs` is for one job. */
export async function* checkContract(backend: Backend, timeoutMs: number): AsyncGenerator<CheckResult> {
  const language = textLanguageOf(backend.info.languages);
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      const result = language ? await check(subjectOf(backend, language, timeoutMs)) : 'it takes only SPIR-V';
      yield typeof result === 'string'
        ? { name, verdict: 'not applicable', detail: result }
        : { name, verdict: 'pass' };
    } catch (error) {
      if (!(error instanceof Breach)) throw error;
      yield { name, verdict: 'fail', detail: error.message };
    }
  }
}

function subjectOf(backend: Backend, language: TextLanguage, timeoutMs: number): Subject {
  async function expectKind(job: Job, kind: Outcome['kind']): Promise<Outcome> {
    const outcome = await backend.run(job, timeoutMs);
    if (outcome.kind === kind) return outcome;
    throw new Breach(`expected "${kind}", and got "${outcome.kind}"\n${outcome.log ?? ''}`.trim());
  }
  async function expectWords(job: Job, allocations: readonly (readonly number[])[]): Promise<void> {
    const outcome = (await expectKind(job, 'done')) as Outcome & { kind: 'done' };
    allocations.forEach((expected, allocation) => {
      const actual = wordsOf(outcome.allocations![allocation]!);
      const at = expected.findIndex((word, index) => word !== actual[index]);
      if (at >= 0)
        throw new Breach(`word ${at} of allocation ${allocation} is ${actual[at]}, not ${expected[at]}`);
    });
  }
  return { backend, language, expectKind, expectWords };
}
