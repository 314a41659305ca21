/** The `--out` folder, which may hold an earlier run's files and the user's own. Only the former are ever removed. */

import { createHash } from 'node:crypto';
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import { InputError } from '../harness/kernel/errors.ts';
import type { FileSet } from '../harness/results/save-case.ts';
import type { Run } from '../harness/results/schema.ts';
import { onDisk, realPathOf, writeFile } from './disk.ts';
import { warn } from './print.ts';

export const JOURNAL = 'journal.jsonl';
export const BISECTION = 'bisect.json';
/** The folder for what `prepare` commands write. */
export const PREPARED = 'prepared';
const REPORTS = ['results.json', 'index.html', 'junit.xml'];
/** What tells a file of ours, by its name or else its extension. A user's page or notes may well name gpuconform. */
const MARKS: Readonly<Record<string, RegExp>> = {
  [BISECTION]: /"version": 1,\s*"suspects":/,
  '.json': /"tool":\s*"[^"]*",\s*"generator":/,
  '.jsonl': /"gpuconform":"journal"/,
  '.html': /<script id="payload" type="application\/gzip">/,
  '.xml': /<testsuites name="gpuconform"/,
  '.csv': /run,backend,device,driver,/,
  '.md': /^### .+ gpuconform on /,
  '.svg': /<title>gpuconform: /,
};
/** A line for each file written under `findings/`: its SHA-256, a space and `ID/NAME`. */
const LEDGER = '.findings';

/** The name of a finding or of one of its files, which cannot lead out of its folder. */
export const PLAIN_NAME = /^(?!\.\.?$)[^/\\:\p{C}]+$/u;

const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

const ledgerLine = (hash: string, id: string, name: string): string => `${hash} ${id}/${name}\n`;

function isMarked(path: string, doing: string): boolean {
  return (MARKS[basename(path)] ?? MARKS[extname(path)]!).test(
    onDisk(doing, path, () => readFileSync(path, 'latin1')),
  );
}

/** Fails before any work if the files, by default a run's, could not be written or would replace the user's own. */
export function claimFolder(out: string, names: readonly string[] = [...REPORTS, JOURNAL]): void {
  onDisk('write to it', out, () => {
    mkdirSync(out, { recursive: true });
    accessSync(out, constants.W_OK);
  });
  for (const path of names.map((name) => join(out, name)).filter(existsSync)) {
    if (!isMarked(path, 'replace it'))
      throw new InputError(
        'gpuconform did not write this file and would replace it; name another --out',
        path,
      );
  }
}

/** Names the badges that an earlier `report` left in the folder, and that none of the `claimed` files will replace. */
export function warnOfStaleBadges(out: string, claimed: readonly string[] = []): void {
  const stale = onDisk('read it', out, () => readdirSync(out, { withFileTypes: true }))
    .filter((entry) => entry.isFile() && extname(entry.name) === '.svg')
    .map(({ name }) => name)
    .filter((name) => !claimed.includes(name) && isMarked(join(out, name), 'read it'));
  if (stale.length > 0) warn(`${out} keeps badges of an earlier report: ${stale.join(', ')}`);
}

/** If this run is killed or cannot test, an earlier run's reports must not pass for its own. */
export function removeReports(out: string): void {
  for (const name of REPORTS) onDisk('write to it', out, () => rmSync(join(out, name), { force: true }));
}

/**
 * A finding that is found again must not cost the user a kernel or a report that they have worked on. Gives the files
 * to write: an edited one that is as it would be written stays, and stays theirs.
 */
function aroundEdits(out: string, id: string, files: FileSet): FileSet {
  if (!existsSync(join(out, 'findings', id))) return files;
  const ledger = readFileSync(join(out, LEDGER), { encoding: 'utf8', flag: 'a+' });
  const due = new Map(files);
  for (const [name, data] of files) {
    const path = join(out, 'findings', id, name);
    const hash = existsSync(path) && sha256(readFileSync(path));
    if (!hash || ledger.includes(ledgerLine(hash, id, name))) continue;
    if (hash === sha256(data)) {
      due.delete(name);
      continue;
    }
    const aside = join(dirname(path), `edited-${hash.slice(0, 8)}-${name}`);
    renameSync(path, aside);
    warn(`${path} was edited, and is kept as ${basename(aside)}`);
  }
  return due;
}

export function writeFinding(out: string, id: string, files: FileSet): void {
  const due = onDisk('write to it', out, () => aroundEdits(out, id, files));
  const lines = [...due].map(([name, data]) => ledgerLine(sha256(data), id, name));
  onDisk('write to it', out, () => appendFileSync(join(out, LEDGER), lines.join('')));
  for (const [name, data] of due) writeFile(join(out, 'findings', id, name), data);
}

function removeIfOurs(out: string, line: string): void {
  const [, hash, id = '', name = ''] = /^(\w+) ([^/]+)\/(.+)$/.exec(line) ?? [];
  const folder = join(out, 'findings', id);
  const path = join(folder, name);
  if (!PLAIN_NAME.test(id) || !PLAIN_NAME.test(name) || !existsSync(path)) return;
  // A file that was edited since is the user's.
  if (sha256(readFileSync(path)) === hash) rmSync(path);
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Removes the findings of earlier runs, unless one of their files is among this run's `inputs`, or it tested nothing. */
export function removeStaleFindings(
  out: string,
  { findings, results }: Run,
  inputs: Iterable<string> = [],
): void {
  const ledger = join(out, LEDGER);
  const folder = realPathOf(join(out, 'findings')) + sep;
  const isFinding = (file: string): boolean => realPathOf(file).startsWith(folder);
  if (!existsSync(ledger) || results.length === 0 || [...inputs].some(isFinding)) return;
  const kept = new Set<string>();
  onDisk('clear its old findings', out, () => {
    for (const line of readFileSync(ledger, 'utf8').split('\n')) {
      if (findings.some(({ id }) => line.includes(` ${id}/`))) kept.add(`${line}\n`);
      else removeIfOurs(out, line);
    }
  });
  writeFile(ledger, [...kept].join(''));
}
