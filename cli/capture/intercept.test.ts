import { expect, test } from 'vitest';
import { amended } from './intercept.ts';

test("an amended descriptor has a class's getters, and survives a program's own spread", () => {
  class Descriptor {
    label = 'a';
    get size() {
      return 4;
    }
    get usage() {
      return 1;
    }
  }
  const descriptor = amended(new Descriptor(), { usage: 5 });
  expect([descriptor.size, { ...descriptor }]).toEqual([4, { label: 'a', usage: 5 }]);
});
