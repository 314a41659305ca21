/** The shrinker: every smaller case worth trying, whether the case was generated or read from a file. */
import { prepare } from '../engine/prepare.ts';
import type { Case } from '../kernel/case.ts';
import { InputError } from '../kernel/errors.ts';
import { hash32 } from '../kernel/hash.ts';
import { dropMembers, dropUnused, shrinkTypes, uniformsToStorage } from './declarations.ts';
import { type Draft, draftOf, withModule } from './draft.ts';
import type { ModulePass } from './edit.ts';
import { simplifyExpressions, simplifyLiterals } from './expressions.ts';
import { dropParameters, forwardStores, inlineCalls, inlineValues } from './inline.ts';
import {
  dropDispatches,
  fewerWorkgroups,
  oneInvocation,
  type Pass,
  shorterBuffers,
  smallerWorkgroups,
  zeroInputs,
} from './launch.ts';
import { deleteRuns, deleteStatements, flatten } from './statements.ts';
import { traitsOf, withoutTraits } from './traits.ts';

function onKernels(pass: ModulePass): Pass {
  return (draft) =>
    [...draft.modules].flatMap(([text, module]) =>
      pass(module).map((edit) => () => withModule(draft, text, edit())),
    );
}

/** All of them, then by halves, since a large program has dozens and needs one at most. */
const dropMechanisms: ModulePass = (module) => {
  const halves = (names: readonly string[]): (readonly string[])[] =>
    names.length < 2
      ? [names]
      : [names, ...halves(names.slice(0, names.length >> 1)), ...halves(names.slice(names.length >> 1))];
  const mechanisms = [...traitsOf(module)].filter(([, rank]) => rank === 'mechanism').map(([name]) => name);
  return halves(mechanisms).map((names) => () => withoutTraits(module, names));
};

/** Run once at the start: a mechanism that the failure does not need must go before it can become the cause. */
export const OPENING: readonly Pass[] = [dropDispatches, oneInvocation, onKernels(dropMechanisms)];

/** Repeated until none of them gains anything. The cheap and bold ones come first. */
export const PASSES: readonly Pass[] = [
  dropDispatches,
  oneInvocation,
  fewerWorkgroups,
  ...[
    deleteRuns,
    dropUnused,
    deleteStatements,
    dropUnused,
    flatten,
    simplifyExpressions,
    dropUnused,
    dropParameters,
    inlineCalls,
    inlineValues,
    forwardStores,
    dropMechanisms,
    smallerWorkgroups,
    dropMembers,
    shrinkTypes,
    uniformsToStorage,
  ].map(onKernels),
  shorterBuffers,
];

/** Run once at the end. */
export const POLISH: readonly Pass[] = [onKernels(simplifyLiterals), zeroInputs];

/** A hand-written version or a stated expectation would not follow the kernel as it changes. */
export function canShrink({ invalid, probe, dispatches, buffers }: Case): boolean {
  return (
    !invalid &&
    !probe &&
    dispatches.every(({ kernel, native }) => kernel && !native?.length) &&
    buffers.every(({ expect }) => !expect)
  );
}

/** Equal for cases that would run alike. */
export function keyOf({ dispatches, buffers }: Case): string {
  const launches = dispatches.map(({ kernel, entryPoint, workgroups, constants, bind = [] }) => [
    kernel?.text,
    entryPoint,
    workgroups,
    constants,
    [...bind],
  ]);
  return JSON.stringify([
    launches,
    buffers.map(({ bytes, offset, size, tolerance }) => [
      bytes.length,
      hash32(bytes),
      offset,
      size,
      tolerance,
    ]),
  ]);
}

function weightOf({ dispatches, buffers }: Case): number {
  const kernels = dispatches.map(({ kernel, workgroups: [x, y, z] }) => kernel!.text.length + x * y * z);
  return [...kernels, ...buffers.map(({ bytes }) => bytes.length)].reduce((sum, weight) => sum + weight);
}

function isValid({ subject }: Draft): boolean {
  try {
    return !!prepare(subject);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The valid cases one step smaller than this one, for fast-check. They may race or fail to end. */
export function* smallerCases(subject: Case): Generator<Case> {
  if (!canShrink(subject)) return;
  const draft = draftOf({ ...subject, parts: undefined });
  for (const pass of new Set(PASSES)) {
    for (const candidate of pass(draft)) {
      const smaller = candidate();
      if (smaller && weightOf(smaller.subject) < weightOf(subject) && isValid(smaller)) yield smaller.subject;
    }
  }
}
