/** The options that several commands share, and parsers of option values. */
import { availableParallelism } from 'node:os';
import { type Command, InvalidArgumentError, Option } from 'commander';
import ms from 'ms';
import { PROFILES, type Profile } from '../harness/engine/suite.ts';
import type { RigOptions } from './rig.ts';

export const DEFAULT_SEED = 1;
const DEFAULT_TIMEOUT_MS = 30_000;
/** The longest delay that a timer can hold. */
const MAX_DURATION = 2 ** 31 - 1;

export interface SharedOptions extends RigOptions {
  readonly out: string;
  readonly reduce: boolean;
  readonly reduceBudget: number;
}

export interface SelectionOptions {
  readonly profile: Profile;
  readonly seed: number;
}

export function integerFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} up.`);
  };
}

/** In milliseconds. */
export function duration(text: string): number {
  const value = /^[\d.]+ ?[a-z]+$/i.test(text) ? ms(text as ms.StringValue) : undefined;
  if (value && value <= MAX_DURATION) return value;
  throw new InvalidArgumentError(
    'Expected a duration with its unit, such as 500ms, 30s or 10m, of at most 24 days.',
  );
}

/** A parser for a repeatable `NAME=VALUE` option. */
export function assignments<T>(
  parse: (text: string) => T,
): (text: string, earlier?: Map<string, T>) => Map<string, T> {
  return (text, earlier = new Map()) => {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (name === undefined) throw new InvalidArgumentError('Expected NAME=VALUE.');
    return earlier.set(name, parse(value!));
  };
}

export function backendList(text: string, earlier: readonly string[] = []): string[] {
  const ids = text.split(',').map((id) => id.trim());
  if (ids.includes('')) throw new InvalidArgumentError('Expected names with commas between them.');
  return [...new Set([...earlier, ...ids])];
}

export function seedOption(): Option {
  return new Option('--seed <n>', 'the seed of generated kernels and inputs')
    .argParser(integerFrom(0))
    .default(DEFAULT_SEED);
}

export function profileOption(byDefault: Profile): Option {
  return new Option('--profile <name>', 'how many cases').choices(PROFILES).default(byDefault);
}

export function timeoutOption(): Option {
  return new Option('--timeout <duration>', 'how long one kernel may take')
    .argParser(duration)
    .default(DEFAULT_TIMEOUT_MS, '30s');
}

export function withPatterns(command: Command): Command {
  return command.argument(
    '[pattern...]',
    'globs over case ids; a prefix selects all below it, and !PATTERN leaves out',
  );
}

export function withSelectionOptions(command: Command): Command {
  return withPatterns(command).addOption(profileOption('gate')).addOption(seedOption());
}

export function withWorkerOptions(command: Command): Command {
  return command
    .option('--config <file>', 'the config file (default: gpuconform.config.json, if there is one)')
    .option('--jobs <n>', 'how many kernels to work on at once', integerFrom(1), availableParallelism())
    .addOption(timeoutOption());
}

export function withRigOptions(command: Command): Command {
  return withWorkerOptions(
    command.option('--backend <a,b>', 'the backends to test (default: all that are available)', backendList),
  );
}

export function withOutputOptions(command: Command): Command {
  return command
    .option('--out <dir>', 'the folder for results and reports', 'gpuconform-out')
    .option(
      '--reduce-budget <attempts>',
      'how many runs on each backend may go into shrinking',
      integerFrom(1),
      3000,
    );
}

export function withSharedOptions(command: Command): Command {
  return withOutputOptions(withRigOptions(command)).option('--no-reduce', 'do not shrink failures');
}

/** Leaves out of the help some shared options that are of no use to this command. It still takes them. */
export function hiding(names: readonly string[], command: Command): Command {
  for (const option of command.options) if (names.includes(option.name())) option.hideHelp();
  return command;
}

/** The arguments that give one option its value again; none when it has no value. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [`--${name}`, String(value)];
}

/** With a queue, `--timeout` is not the limit of a kernel. */
export function timeoutFlag({ timeout, queue }: Pick<RigOptions, 'timeout' | 'queue'>): string[] {
  return timeout === DEFAULT_TIMEOUT_MS || queue !== undefined ? [] : flag('timeout', `${timeout}ms`);
}

/** The value of an `override`: a number, `true` or `false`. */
export function overrideValue(text: string): number {
  const value = text === 'true' || text === 'false' ? Number(text === 'true') : Number(text);
  if (text.trim() === '' || !Number.isFinite(value))
    throw new InvalidArgumentError('Expected a number, true or false.');
  return value;
}
