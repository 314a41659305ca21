/**
 * The memory and temporary files of a hunt, on Linux. The arguments are the hunt's.
 *
 *     node dist/ci/benchmarks/memory.js --backend wgpu-native --budget 30m
 */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode, execaSync } from 'execa';

const ROWS = 10;
const KIB_PER_MIB = 1024;

const scratch = mkdtempSync(join(tmpdir(), 'gpuconform-memory-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const main = fileURLToPath(new URL('../../cli/main.js', import.meta.url));
const hunt = execaNode(main, ['hunt', '--report-only', ...process.argv.slice(2)], {
  env: { TMPDIR: scratch },
  stdio: 'inherit',
  ipc: false,
});

/** The sum of the numbers that start the lines of a command's output. */
function total(command: string, ...args: string[]): number {
  const { stdout } = execaSync(command, args, { reject: false });
  return stdout.split('\n').reduce((sum, line) => sum + (Number.parseInt(line, 10) || 0), 0);
}

const samples: { coordinator: number; workers: number; files: number }[] = [];
let peak = 0;
const sampler = setInterval(() => {
  const status = readFileSync(`/proc/${hunt.pid}/status`, 'utf8');
  const field = (name: string): number => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1] ?? 0);
  peak = Math.max(peak, field('VmHWM'));
  samples.push({
    coordinator: field('VmRSS'),
    workers: total('ps', '-o', 'rss=', '--ppid', String(hunt.pid)),
    files: total('du', '-sk', scratch),
  });
}, 2000);
hunt.on('exit', () => clearInterval(sampler));
await hunt;

const share = Math.ceil(samples.length / ROWS);
const rows = Array.from({ length: Math.ceil(samples.length / share) }, (_, i) => {
  const stretch = samples.slice(i * share, (i + 1) * share);
  const most = (key: keyof (typeof samples)[number]): number => Math.max(...stretch.map((each) => each[key]));
  return {
    'coordinator, MiB': Math.round(most('coordinator') / KIB_PER_MIB),
    'workers, MiB': Math.round(most('workers') / KIB_PER_MIB),
    'temporary files, KiB': most('files'),
  };
});
console.log('The most in each tenth of the hunt:');
console.table(rows);
console.log(`The coordinator's peak was ${Math.round(peak / KIB_PER_MIB)} MiB`);
