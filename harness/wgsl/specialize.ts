import type { Dispatch } from '../kernel/case.ts';
import { NotSupportedError } from '../kernel/errors.ts';
import type { Declaration, FunctionDeclaration, Kernel, Module, Resource, Triple } from '../kernel/ir.ts';
import { roundUp, sizeOf } from '../kernel/layout.ts';
import { checkDimension } from './check/functions.ts';
import { checkLimit } from './limits.ts';
import { fixOverrides, isOverride, suppliedValues } from './overrides.ts';
import { reachedBy } from './reach.ts';
import { inFile, refuse } from './refusal.ts';

function supportedEntryPoints({ declarations }: Module): FunctionDeclaration[] {
  return declarations.filter((node) => node.kind === 'function').filter((node) => node.workgroupSize);
}

/** The names of the compute entry points, those that need what is not covered last. */
export function entryPointsOf(module: Module): string[] {
  return [...supportedEntryPoints(module), ...(module.unsupported ?? [])].map(({ name }) => name);
}

export function chooseEntryPoint(module: Module, wanted: string | undefined): FunctionDeclaration {
  const names = entryPointsOf(module);
  if (names.length === 0) refuse({ line: 1, column: 1 }, 'there is no @compute entry point');
  if (wanted === undefined && names.length > 1) {
    refuse(undefined, `there are several compute entry points; choose one of ${names.join(', ')}`);
  }
  const chosen = wanted ?? names[0]!;
  const unsupported = module.unsupported?.find(({ name }) => name === chosen);
  if (unsupported) {
    throw new NotSupportedError(
      `${unsupported.reason} (entry point '${chosen}' needs it)`,
      undefined,
      unsupported.at,
    );
  }
  return (
    supportedEntryPoints(module).find(({ name }) => name === chosen) ??
    refuse(undefined, `there is no compute entry point '${chosen}'; choose one of ${names.join(', ')}`)
  );
}

function workgroupSizeOf({ workgroupSize = [] }: FunctionDeclaration): Triple {
  workgroupSize.forEach(checkDimension);
  const [x = 1, y = 1, z = 1] = workgroupSize.map(({ constant }) => constant as number);
  return [x, y, z];
}

function resourceOf(declaration: Declaration): Resource[] {
  if (declaration.kind !== 'declare') return [];
  const { symbol, group, binding } = declaration;
  if (symbol.type.kind !== 'reference' || group === undefined || binding === undefined) return [];
  const { space, access, store } = symbol.type;
  return [{ symbol, group, binding, usage: space === 'uniform' ? space : access, type: store }];
}

function workgroupBytesOf(declaration: Declaration): number {
  const type = declaration.kind === 'declare' ? declaration.symbol.type : undefined;
  return type?.kind === 'reference' && type.space === 'workgroup' ? roundUp(16, sizeOf(type.store)) : 0;
}

/**
 * One entry point of a compiled module, with the checks that the spec makes at pipeline creation.
 *
 * @throws InputError, or NotSupportedError if that entry point needs what is not covered.
 */
export function specialize(
  module: Module,
  choice: Pick<Dispatch, 'entryPoint' | 'constants'> = {},
  file?: string,
): Kernel {
  return inFile(file, () => {
    const reached = reachedBy(chooseEntryPoint(module, choice.entryPoint), module);
    const supplied = suppliedValues(module.declarations, choice.constants ?? {});
    const declarations = reached.some(isOverride) ? fixOverrides(reached, supplied) : reached;
    const entryPoint = declarations.at(-1) as FunctionDeclaration;
    const workgroupBytes = declarations.reduce((sum, declaration) => sum + workgroupBytesOf(declaration), 0);
    checkLimit('workgroupBytes', workgroupBytes, entryPoint.at);
    const { enables, requires, diagnostics, unchecked, languageFeatures = requires } = module;
    return {
      module: { enables, requires, diagnostics, declarations },
      entryPoint,
      workgroupSize: workgroupSizeOf(entryPoint),
      resources: declarations.flatMap(resourceOf).sort((a, b) => a.group - b.group || a.binding - b.binding),
      workgroupBytes,
      languageFeatures,
      unchecked,
    };
  });
}
