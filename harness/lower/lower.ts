import type { Target } from '../kernel/case.ts';
import type { Kernel, Resource } from '../kernel/ir.ts';
import { runtimeArrayOf } from '../kernel/layout.ts';
import { cuda } from './dialects/cuda.ts';
import type { Dialect } from './dialects/dialect.ts';
import { msl } from './dialects/msl.ts';
import { opencl } from './dialects/opencl.ts';
import { simplifyBuiltinValues } from './passes/builtin-values.ts';
import { clampIndices } from './passes/clamp-indices.ts';
import { removeContinuing } from './passes/continuing.ts';
import { foldConstants } from './passes/fold-constants.ts';
import { maskBallots } from './passes/mask-ballots.ts';
import { passGlobals } from './passes/pass-globals.ts';
import { polyfill } from './passes/polyfill.ts';
import { sequence } from './passes/sequence.ts';
import { removeVectorIndices } from './passes/vector-indices.ts';
import { zeroInitialise } from './passes/zero-initialise.ts';
import { printProgram } from './print/functions.ts';
import { type Pass, type Program, programOf } from './program.ts';

/** A pointer to a resource, or by value the `u32` element count of its runtime-sized array. */
export interface LoweredArgument {
  readonly kind: 'buffer' | 'length';
  readonly resource: Resource;
}

export interface Lowered {
  /** One self-contained source file. */
  readonly source: string;
  readonly entryPoint: string;
  /** What the target's compiler must be given. */
  readonly options: readonly string[];
  readonly arguments: readonly LoweredArgument[];
}

const DIALECTS: Readonly<Record<Target, Dialect>> = { opencl, cuda, msl };

const applied = (passes: readonly Pass[], program: Program): Program =>
  passes.reduce((current, pass) => pass(current), program);

const neutralPrograms = new WeakMap<Kernel, Program>();

/** A kernel after the passes that come before any of a dialect, which all targets share. */
function neutralProgram(kernel: Kernel): Program {
  const program =
    neutralPrograms.get(kernel) ?? applied([foldConstants, sequence, removeVectorIndices], programOf(kernel));
  neutralPrograms.set(kernel, program);
  return program;
}

function passesFor(dialect: Dialect): readonly Pass[] {
  return [
    ...(dialect.hasStrayBallotBits ? [maskBallots] : []),
    polyfill(dialect),
    removeContinuing,
    passGlobals,
    clampIndices,
    zeroInitialise,
    simplifyBuiltinValues,
  ];
}

/**
 * Translates a kernel to OpenCL C, CUDA or MSL with the same meaning, as a function named `entryPoint`.
 * Throws `NotSupportedError` for what the target lacks.
 */
export function lower(kernel: Kernel, target: Target, entryPoint = 'entry'): Lowered {
  const dialect = DIALECTS[target];
  dialect.refuse?.(kernel);
  const program = applied(passesFor(dialect), neutralProgram(kernel));
  return {
    source: printProgram(program, dialect, entryPoint),
    entryPoint,
    options: dialect.options,
    arguments: [
      ...kernel.resources.map((resource) => ({ kind: 'buffer', resource }) as const),
      ...kernel.resources
        .filter(({ type }) => runtimeArrayOf(type))
        .map((resource) => ({ kind: 'length', resource }) as const),
    ],
  };
}
