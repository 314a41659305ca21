/** Runs the user's translator on one kernel. */
import { readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { type JobModule, type Pipeline, TRANSLATOR_REFUSED } from '../../harness/engine/protocol.ts';
import { EXTENSIONS, type Language } from '../../harness/kernel/case.ts';
import { JobFailure } from '../runner.ts';

/** Rust's code for a panic. A shell's for a signal, and Windows's for a fault, are above 127. */
const isCrash = (exitCode: number): boolean => exitCode === 101 || exitCode > 127;

export function mentions(command: readonly string[], placeholder: string): boolean {
  return command.some((word) => word.includes(`{${placeholder}}`));
}

/** Without `{input}` the kernel goes to standard input, and without `{output}` the result is standard output. */
export async function translate(
  command: readonly string[],
  source: string,
  { entryPoint, constants = {} }: Omit<Pipeline, 'module'>,
  language: Language,
): Promise<JobModule> {
  const input = join(tmpdir(), 'kernel.wgsl');
  const output = join(tmpdir(), `kernel${EXTENSIONS[language]}`);
  await Promise.all([writeFile(input, source), rm(output, { force: true })]);
  const values: Record<string, string> = { input, output, entryPoint, constants: JSON.stringify(constants) };
  const [program = '', ...args] = command.map((word) =>
    word.replace(/\{(input|output|entryPoint|constants)\}/g, (_, name: string) => values[name]!),
  );

  const { exitCode, signal, stdout, stderr, originalMessage } = await execa(program, args, {
    input: mentions(command, 'input') ? '' : source,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  const toFile = mentions(command, 'output');
  const printed = [stderr, toFile ? stdout : undefined]
    .map((bytes) => new TextDecoder().decode(bytes))
    .join('');
  const failure = (kind: JobFailure['kind'], what: string) =>
    new JobFailure(kind, `${what}\n${printed}`.trim());
  if (signal) throw failure('crash', `the translator was ended by ${signal}`);
  if (exitCode === undefined)
    throw failure('error', `the translator could not be started: ${originalMessage}`);
  if (isCrash(exitCode)) throw failure('crash', `the translator crashed with exit code ${exitCode}`);
  if (exitCode !== 0) throw failure('rejected', TRANSLATOR_REFUSED);

  const result = toFile ? await readFile(output).catch(() => Buffer.alloc(0)) : Buffer.from(stdout);
  if (result.length === 0) throw failure('crash', 'the translator reported success and wrote nothing');
  return { language, source: result.toString(language === 'spirv' ? 'base64' : 'utf8') };
}
