/** Taken for the channels of a pixel, the bytes of a far-off float can be near. */
import { bufferName, isGivenWritable, type PreparedCase } from '../../harness/kernel/case.ts';
import { containsType, isFloat, isMixed, type Type } from '../../harness/kernel/types.ts';
import { isPacked } from '../../harness/reference/held-values.ts';
import { EntryError } from './files.ts';

/** The type of a buffer in the last dispatch that can write it, if the reference runs that one. */
function finalTypeOf({ dispatches }: PreparedCase, name: string): Type | undefined {
  for (const dispatch of dispatches.toReversed()) {
    const output = dispatch.compiled?.resources.find(
      ({ symbol, usage }) => usage === 'read_write' && bufferName(dispatch, symbol.name) === name,
    );
    if (output || (!dispatch.compiled && isGivenWritable(dispatch, name))) return output?.type;
  }
  return undefined;
}

export function checkPackedImages(subject: PreparedCase): void {
  for (const { name } of subject.buffers.filter(isPacked)) {
    const type = finalTypeOf(subject, name);
    if (type && containsType(type, isFloat) && !isMixed(type))
      throw new EntryError(
        ['buffers', name, 'image'],
        'rgba8unorm is packed in integers, but the kernel declares floats; use a float format, such as "rgba32float"',
      );
  }
}
