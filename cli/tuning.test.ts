import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from './testing/command.ts';

test("this Node's V8 knows every setting", async () => {
  const script = `
    const tuning = await import(${JSON.stringify(pathToFileURL(join(ROOT, 'dist/cli/tuning.js')))});
    tuning.tuneForHoursOfWork(16);
    tuning.tuneForShortLivedCode(true);`;
  const { all } = await execa(process.execPath, ['--input-type=module', '-e', script], { all: true });
  expect(all).toBe('');
});
