/** Makes a case for a kernel that has no case file. */
import { areUint8ArraysEqual } from 'uint8array-extras';
import { randomFor } from '../../harness/engine/suite.ts';
import { createTrial } from '../../harness/engine/trial.ts';
import type { Case, Source } from '../../harness/kernel/case.ts';
import { InputError, NotSupportedError } from '../../harness/kernel/errors.ts';
import { groupBy } from '../../harness/kernel/group-by.ts';
import type { Kernel, Resource, Triple } from '../../harness/kernel/ir.ts';
import { runtimeArrayOf, runtimeLength } from '../../harness/kernel/layout.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { isFloatName } from '../../harness/kernel/types.ts';
import { compare } from '../../harness/reference/compare.ts';
import { STEP_LIMIT } from '../../harness/reference/machine/budget.ts';
import type { Contents } from '../../harness/results/case-file.ts';
import { formatJsonPath } from '../../harness/results/json.ts';
import type { CaseInfo } from '../../harness/results/schema.ts';
import { compile } from '../../harness/wgsl/compile.ts';
import { inFile } from '../../harness/wgsl/refusal.ts';
import { entryPointsOf, specialize } from '../../harness/wgsl/specialize.ts';
import { contentsBytes, randomSpec } from './contents.ts';
import { EntryError, type Files, readText, stemOf, within } from './files.ts';
import { launchesFor } from './launches.ts';
import { drawVariable, type Field, fieldsOf } from './random.ts';
import { type Attempt, type Choice, choose, IDLE, type Recipe, ruleFor } from './recipes.ts';

/** What the user states in place of what would be generated. */
export interface BareOptions {
  readonly seed: number;
  readonly entryPoint?: string;
  readonly constants?: Readonly<Record<string, number>>;
  readonly workgroups?: Triple;
  /** Lengths of runtime-sized arrays, by buffer. */
  readonly lengths?: ReadonlyMap<string, number>;
  readonly contents?: ReadonlyMap<string, Contents>;
}

export interface BareCase {
  readonly subject: Case;
  /** What was generated, for the user. */
  readonly account: readonly string[];
  /** Defects that the kernel has on other inputs. */
  readonly avoided: NonNullable<CaseInfo['avoided']>;
}

/** An attempt that needs more steps is passed over, so that trying them all stays quick. */
const ATTEMPT_STEPS = 20_000_000;

const MOST_AVOIDED = 3;

function assess(recipe: Recipe, subject: Case, stepLimit: number): Attempt {
  const failed = Number.NEGATIVE_INFINITY;
  try {
    const trial = createTrial(subject, { stepLimit });
    const prediction = trial.prediction();
    const [defect, ...others] = prediction.defects;
    if (defect) return { recipe, subject, score: failed, defects: [defect, ...others] };
    const { checked, undetermined } = compare(trial.subject, prediction, prediction.nominal).get(subject.id)!;
    const score = checked + undetermined > 0 ? checked - undetermined / 1024 : IDLE;
    return { recipe, subject, score };
  } catch (error) {
    if (error instanceof NotSupportedError) return { recipe, subject, score: failed };
    throw error;
  }
}

function describe(kernel: Kernel, fields: readonly Field[], { recipe, subject }: Attempt): string {
  const lengths = kernel.resources.map(({ symbol, type }, i) => {
    const length = runtimeLength(type, subject.buffers[i]!.bytes.length);
    return length === undefined ? symbol.name : `${symbol.name}[${length}]`;
  });
  const launch = `${subject.dispatches[0]!.workgroups.join('x')} workgroups on ${lengths.join(', ') || 'no buffer'}`;
  const tamings = new Set(fields.map((field) => ruleFor(recipe, field).taming));
  const rest = tamings.delete(undefined) ? [`${tamings.size > 0 ? 'other ' : ''}values are edge-heavy`] : [];
  return [launch, ...[...tamings].sort(), ...rest].join('; ');
}

/** A fault in a buffer has no place in any file, so it is told by the buffer's name. */
function inBuffer<T>(name: string, action: () => T): T {
  try {
    return within([name], action);
  } catch (error) {
    throw error instanceof EntryError
      ? new InputError(`${formatJsonPath(error.path)}: ${error.reason}`)
      : error;
  }
}

function caseFor(id: string, source: Source, kernel: Kernel, options: BareOptions, files: Files): BareCase {
  const tags = tagsOf(kernel.module);
  const fields = kernel.resources.flatMap(({ symbol, type }) =>
    options.contents?.has(symbol.name) ? [] : fieldsOf(type),
  );

  const chooseFor = (workgroups: Triple): Choice => {
    const invocations = [...workgroups, ...kernel.workgroupSize].reduce(
      (product, extent) => product * extent,
    );
    const bytesOf = (recipe: Recipe, { symbol: { name }, type }: Resource): Uint8Array => {
      const stated = options.contents?.get(name);
      const count =
        options.lengths?.get(name) ??
        invocations * recipe.scale + (invocations % 2) - (recipe.shortfall ?? 0);
      return inBuffer(name, () =>
        stated
          ? contentsBytes(stated, {
              name,
              type,
              seed: options.seed,
              invocations: count,
              readFile: files.read,
            })
          : drawVariable(type, count, randomFor(name, options.seed), (field) => ruleFor(recipe, field).draw),
      );
    };
    const dispatches = [
      { kernel: source, entryPoint: kernel.entryPoint.name, constants: options.constants, workgroups },
    ];
    // Many recipes give the same inputs, as when the kernel has no sizes to read.
    const tried: Attempt[] = [];
    const attempt = (recipe: Recipe): Attempt => {
      const buffers = kernel.resources.map((each) => ({
        name: each.symbol.name,
        bytes: bytesOf(recipe, each),
      }));
      const same = tried.find(({ subject }) =>
        subject.buffers.every(({ bytes }, i) => areUint8ArraysEqual(bytes, buffers[i]!.bytes)),
      );
      if (!same) tried.push(assess(recipe, { id, tags, buffers, dispatches }, ATTEMPT_STEPS));
      return { ...(same ?? tried.at(-1)!), recipe };
    };
    return choose({
      attempt,
      finish: ({ recipe, subject }) => assess(recipe, subject, STEP_LIMIT),
      isOfLength: ({ kind, message }) =>
        kind === 'out-of-bounds' &&
        kernel.resources.some(
          ({ symbol, type }) => runtimeArrayOf(type) && message.startsWith(`${symbol.name} `),
        ),
      invocations,
      integers: fields.filter(({ scalar, inArray }) => !inArray && !isFloatName(scalar)).length,
      width: workgroups[0] * kernel.workgroupSize[0],
      readsLength: tags.includes('builtin:arrayLength'),
    });
  };

  const [launch, fallback] = options.workgroups ? [options.workgroups] : launchesFor(kernel);
  const choice = chooseFor(launch!);
  let [chosen, avoided] = [choice.plainer ?? choice.chosen, choice.avoided];
  if (fallback && choice.chosen.defects?.[0].kind === 'out-of-bounds') {
    const smaller = chooseFor(fallback);
    if (Number.isFinite(smaller.chosen.score))
      [chosen, avoided] = [smaller.chosen, [...smaller.avoided, choice.chosen]];
  }
  const places = groupBy(avoided, ({ defects }) => `${defects![0].kind} ${defects![0].line}`);
  const isIdle = chosen.score === IDLE && kernel.resources.some(({ usage }) => usage === 'read_write');
  const lack = chosen.defects ? 'without a defect' : isIdle && 'on which it writes without a defect';
  const advice = `no inputs were found ${lack}; if it needs others, give --workgroups, --length or --buffer`;
  return {
    subject: chosen.subject,
    account: [describe(kernel, fields, chosen), ...(lack ? [advice] : [])],
    avoided: [...places.values()]
      .slice(0, MOST_AVOIDED)
      .map(([first]) => ({ ...first!.defects![0], inputs: describe(kernel, fields, first!) })),
  };
}

/**
 * A case for each compute entry point of a WGSL file. With several, ids are `file/entryPoint`, and those that need what
 * is not covered are left out.
 */
export function bareCases(
  files: Files,
  path: string,
  options: BareOptions,
  warn: (message: string) => void,
): BareCase[] {
  const source: Source = { language: 'wgsl', text: readText(files, path), file: path };
  const module = compile(source.text, path);
  const all = options.entryPoint === undefined ? entryPointsOf(module) : [];
  const leftOut = module.unsupported?.filter(({ name }) => all.includes(name)) ?? [];
  const supported = all.filter((name) => !leftOut.some((each) => each.name === name));
  const entryPoints = supported.length > 0 ? supported : [options.entryPoint ?? all[0]];
  const kernels = entryPoints.map((entryPoint) =>
    specialize(module, { entryPoint, constants: options.constants }, path),
  );
  const used = new Map(
    kernels.flatMap(({ resources }) => resources.map(({ symbol, type }) => [symbol.name, type])),
  );
  for (const name of [...(options.lengths?.keys() ?? []), ...(options.contents?.keys() ?? [])]) {
    if (!used.has(name))
      throw new InputError(
        `the kernel uses no buffer "${name}"; it has: ${[...used.keys()].join(', ')}`,
        path,
      );
    if (options.lengths?.has(name) && !runtimeArrayOf(used.get(name)!))
      throw new InputError(`"${name}" has no runtime-sized array, so it takes no length`, path);
    const stated = options.contents?.get(name);
    if (options.lengths?.has(name) && stated && (!stated.random || randomSpec(stated.random).count))
      throw new InputError(`the contents that "${name}" is given have a length of their own`, path);
  }
  const cases = kernels.map((kernel) => {
    const id = all.length > 1 ? `${stemOf(path)}/${kernel.entryPoint.name}` : stemOf(path);
    return inFile(path, () => caseFor(id, source, kernel, options, files));
  });
  for (const { name, reason } of leftOut) warn(`${path}: the entry point '${name}' is left out: ${reason}`);
  return cases;
}
