import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from './testing/command.ts';

test('a signal that is heard after the work that it ended still ends the process', async () => {
  const script = `import { delayingSignals, lateSignal } from '${pathToFileURL(join(ROOT, 'dist/cli/interruption.js'))}';
    setTimeout(() => process.kill(process.pid, 'SIGINT'), 50);
    await delayingSignals(lateSignal);
    console.log('went on');`;
  const ended = await execa(process.execPath, ['--input-type=module', '-e', script], { reject: false });
  expect([ended.signal, ended.stdout]).toEqual(['SIGINT', '']);
});

test('a signal that is passed on twice does not end the process after its work has stopped', async () => {
  const script = `import { once } from 'node:events';
    import { setImmediate, setTimeout } from 'node:timers/promises';
    import { interruptibly } from '${pathToFileURL(join(ROOT, 'dist/cli/interruption.js'))}';
    const alive = setInterval(() => {}, 1000);
    await interruptibly((signal) => (process.kill(process.pid), once(signal, 'abort')));
    await setImmediate();
    process.kill(process.pid);
    await setTimeout(50);
    console.log('alive');
    clearInterval(alive);`;
  const ended = await execa(process.execPath, ['--input-type=module', '-e', script], { reject: false });
  expect([ended.exitCode, ended.stdout]).toEqual([0, 'alive']);
});
