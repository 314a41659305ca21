import { expect, test } from 'vitest';
import { lastOptionsWin } from './nvrtc-options.ts';

test.each([
  ['--gpu-architecture=sm_90 --std=c++17 -DA -DA', '--gpu-architecture=sm_90 --std=c++17 -DA -DA'],
  ['--gpu-architecture=sm_90 --std=c++17 -arch=sm_90a', '--std=c++17 -arch=sm_90a'],
  ['--std=c++17 -std=c++14 -DX=-arch --std=c++20', '-DX=-arch --std=c++20'],
])('%s leaves %s', (given, left) => {
  expect(lastOptionsWin(given.split(' ')).join(' ')).toBe(left);
});
