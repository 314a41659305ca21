/** What a case file may mean, but more likely has by mistake. */
import { resolve } from 'node:path';
import { prepare } from '../../harness/engine/prepare.ts';
import { boundTypesOf, bufferName, type Case } from '../../harness/kernel/case.ts';
import { groupBy } from '../../harness/kernel/group-by.ts';
import { containsType, isInteger, scalarOf, type Type } from '../../harness/kernel/types.ts';
import { isWritable } from '../../harness/reference/sensitivity.ts';
import type { CaseFile } from '../../harness/results/case-file.ts';

/** A dispatch with another kernel drops the names of the top level that it lacks, a misspelt one too. */
function unheeded({ constants = {}, bind = {} }: CaseFile, { dispatches }: Case): string[] {
  return [
    ...Object.keys(constants).filter((name) =>
      dispatches.every((each) => each.constants?.[name] === undefined),
    ),
    ...Object.keys(bind).filter((name) => dispatches.every((each) => !each.bind?.has(name))),
  ].map((name) => `no dispatch takes "${name}" of the top level`);
}

/** By default a hand-written version gets the buffers by their own names, which a `bind` of other names does not move. */
function unmoved({ dispatches }: Case): string[] {
  const launches = dispatches.flatMap((dispatch) =>
    (dispatch.native ?? []).map(({ source: { file }, arguments: given, ...rest }) => {
      const args = given.map((each) => ('buffer' in each ? bufferName(dispatch, each.buffer) : each));
      const bind = JSON.stringify([...(dispatch.bind ?? [])].sort());
      return { file, bind, key: JSON.stringify([file, args, rest]) };
    }),
  );
  return [...groupBy(launches, ({ key }) => key).values()]
    .filter((alike) => new Set(alike.map(({ bind }) => bind)).size > 1)
    .map(
      (alike) =>
        `${alike[0]!.file} gets the same buffers in dispatches whose "bind" differs; its "arguments" must name the keys of "bind"`,
    );
}

/** The output that such a tolerance was meant for has only the default, which may be looser. */
function misplaced(subject: Case): string[] {
  const { buffers, dispatches } = subject;
  // What a kernel in another language writes is not known.
  if (!buffers.some(({ tolerance }) => tolerance) || dispatches.some(({ kernel }) => !kernel)) return [];
  const prepared = prepare(subject);
  return buffers
    .filter(({ tolerance }, index) => tolerance && !isWritable(prepared, index))
    .map(({ name }) => `"${name}" has a tolerance, but no dispatch can write to it`);
}

/** A buffer of floats is read as its kernels declare it. */
function overruled(subject: Case): string[] {
  const { buffers, dispatches } = subject;
  if (!buffers.some(({ element }) => element) || dispatches.some(({ kernel }) => !kernel)) return [];
  const prepared = prepare(subject);
  return buffers
    .filter(({ name, element }) => {
      const types = element ? boundTypesOf(prepared, name) : [];
      const fits = (inner: Type): boolean => isInteger(inner) || scalarOf(inner)?.name === element;
      return types.length > 0 && !types.some((type) => containsType(type, fits));
    })
    .map(
      ({ name, element }) => `"${name}" is declared as floats, so its "element" of ${element} has no effect`,
    );
}

/** Where no WGSL is read, `native` can take the place of the kernel, and has no workgroup size to go by. */
function unread(file: CaseFile, { dispatches }: Case, folder: string): string[] {
  return dispatches.flatMap(({ kernel, native = [] }, i) => {
    if (kernel || file.invalid) return [];
    const entry = { ...file, ...file.dispatches?.[i] };
    const unsized = native.filter(({ source: { language } }) => {
      if (language === 'wgsl' || language === 'spirv' || entry.workgroupSize) return false;
      const stated = entry.native?.[language];
      return typeof stated === 'string' || !stated?.workgroupSize;
    });
    const isRun = native.some(({ source }) => resolve(source.file!) === resolve(folder, entry.kernel!));
    return [
      ...(isRun ? [] : [`${entry.kernel} is never run, since "native" has another file in its language`]),
      ...unsized.map(
        ({ source }) => `${source.file} gets workgroups of one invocation; state its "workgroupSize"`,
      ),
    ];
  });
}

export function doubtsAbout(file: CaseFile, subject: Case, folder: string): string[] {
  return [
    ...unheeded(file, subject),
    ...unmoved(subject),
    ...misplaced(subject),
    ...overruled(subject),
    ...new Set(unread(file, subject, folder)),
  ];
}
