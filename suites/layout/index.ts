import type { Random } from 'fast-check';
import * as b from '../../harness/kernel/build.ts';
import type { Case } from '../../harness/kernel/case.ts';
import { roundUp, runtimeArrayOf, runtimeLength, sizeOf } from '../../harness/kernel/layout.ts';
import { tagsOf } from '../../harness/kernel/tags.ts';
import { array, type Type, u32 } from '../../harness/kernel/types.ts';
import { numberedIds, singleCaseSuite } from '../arbitrary.ts';
import { outputPattern } from '../inputs.ts';
import { bindInOrder, bufferVariable, sourceOf } from '../resources.ts';
import { copyPart, readLength, readPart, type Scene, writePart } from './accesses.ts';
import { drawFeatures } from './features.ts';
import { drawShape, MAX_COUNT } from './shapes.ts';

/** A binding need not end where an element of its runtime-sized array does. */
function drawBindingSize(random: Random, type: Type): number {
  const tail = runtimeArrayOf(type);
  if (!tail) return roundUp(16, sizeOf(type));
  return roundUp(4, Math.max(sizeOf(type), tail.offset + random.nextInt(tail.stride, 4 * tail.stride)));
}

function generate(id: string, random: Random): Case {
  const features = drawFeatures(random);
  const { root, structs } = drawShape(random, features);
  const size = drawBindingSize(random, root);
  const length = runtimeLength(root, size) ?? 0;
  const sourceUsage = features.has('atomics') ? 'read_write' : 'read';
  const source = bufferVariable('source', root, features.has('uniform') ? 'uniform' : sourceUsage);
  const written = bufferVariable('written', root, 'read_write');
  const copied = bufferVariable('copied', root, 'read_write');
  const words = bufferVariable('words', array(u32), 'read_write');
  const indices = bufferVariable('at', array(u32), 'read');
  const scene: Scene = {
    random,
    features,
    length,
    source: b.name(source),
    written: b.name(written),
    copied: b.name(copied),
    indices: b.name(indices),
    words: b.name(words),
    wordCount: 0,
    globals: new Map(),
    body: [],
  };
  readLength(scene);
  for (const [access, times] of [
    [readPart, 8],
    [writePart, 4],
    [copyPart, 3],
  ] as const) {
    for (let i = 0; i < times; i++) access(scene);
  }
  const module = {
    ...b.module([
      ...structs.map((type) => ({ kind: 'struct', type }) as const),
      ...bindInOrder([source, written, copied, words, indices]),
      ...scene.globals.values(),
      b.entryPoint('main', [1], [], scene.body),
    ]),
    requires: features.has('standardLayout') ? ['uniform_buffer_standard_layout'] : [],
  };
  const counting = Uint32Array.from({ length: Math.max(MAX_COUNT, length) }, (_, i) => i);
  return {
    id,
    tags: tagsOf(module),
    buffers: [
      ...[source, written, copied].map(({ name }) => ({ name, bytes: outputPattern(random, size) })),
      { name: words.name, bytes: outputPattern(random, 4 * scene.wordCount) },
      { name: indices.name, bytes: new Uint8Array(counting.buffer) },
    ],
    dispatches: [{ kernel: sourceOf(module), workgroups: [1, 1, 1] }],
  };
}

export const layout = singleCaseSuite({
  name: 'layout',
  startsFirst: true,
  description: 'Random nested types with @align and @size, read, written and copied by member and whole',
  ids: numberedIds('layout', { smoke: 3, gate: 120, full: 1000 }),
  generate,
});
