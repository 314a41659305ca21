/** `gpuconform.config.json`, and the spec of each backend. */
import { existsSync, lstatSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../harness/kernel/errors.ts';
import { textOf } from '../harness/kernel/text.ts';
import { parseJson } from '../harness/results/json.ts';
import { RUNNERS } from './registry.ts';
import { type BackendSpec, LENGTH_FORMS, WEBGPU_APIS } from './runner.ts';

export const DEFAULT_CONFIG_FILE = 'gpuconform.config.json';

export interface Config {
  /** As the user named it. Absent if there is no config. */
  readonly file?: string;
  readonly backends: ReadonlyMap<string, BackendSpec>;
}

const text = z.string().refine((value) => !value.includes('\0'), 'must not hold a NUL character');
const name = text.min(1, 'must not be empty');
const api = z.enum(WEBGPU_APIS).optional();
const flags = z.array(text).optional();
const command = z.array(text).refine(([program]) => program, 'must name a program');
const translation = {
  translator: command.optional(),
  abi: z.strictObject({ entryPoint: name.optional(), lengths: z.enum(LENGTH_FORMS).optional() }).optional(),
};

/** What each runner takes besides `env` and `device`. */
const KEYS: Readonly<Record<string, z.ZodRawShape>> = {
  cpu: {},
  dawn: { api, flags },
  webgpu: { api, flags, module: name },
  'wgpu-native': { api, library: name.optional(), header: name.optional(), ...translation },
  'webgpu-h': { api, library: name, header: name, ...translation },
  deno: { api, flags, executable: name.optional() },
  chromium: { api, flags, executable: name.optional() },
  command: { api, flags, command, ...translation },
  'cuda-host': { flags, ...translation },
  'metal-host': { flags, ...translation },
};
const COMPILER_KEYS = { flags, library: name.optional(), ...translation };

const [firstEntry, ...otherEntries] = Object.keys(RUNNERS).map((runner) =>
  z.strictObject({
    runner: z.literal(runner),
    env: z.record(z.string().regex(/^[^=\0]+$/, 'not the name of a variable'), text).optional(),
    device: name.optional(),
    ...(KEYS[runner] ?? COMPILER_KEYS),
  }),
);

const backendId = z
  .string()
  .regex(
    /^[\p{L}\p{N}][^\s,/\\\p{C}]*$/u,
    'a name starts with a letter or digit, and has no space, comma or slash',
  )
  .refine((id) => id !== 'cpu', '"cpu" is the name of the reference');

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  backends: z
    .record(
      backendId,
      z
        .discriminatedUnion('runner', [firstEntry!, ...otherEntries], {
          error: ({ code }) =>
            code === 'invalid_union' ? `must be one of ${Object.keys(RUNNERS).join(', ')}` : undefined,
        })
        .refine((entry) => !('abi' in entry) || 'translator' in entry, {
          path: ['abi'],
          error: 'needs a "translator"',
        }),
    )
    .default({}),
});

/** Reads `file` or, without one, the config in the working directory if there is any. */
export async function loadConfig(file?: string): Promise<Config> {
  // A link to nothing is a config that cannot be read.
  if (file === undefined && !lstatSync(DEFAULT_CONFIG_FILE, { throwIfNoEntry: false }))
    return { backends: new Map() };
  const path = file ?? DEFAULT_CONFIG_FILE;
  const bytes = await readFile(path).catch((error: Error) => {
    throw new InputError(`cannot read the config: ${error.message}`, path);
  });
  const directory = dirname(resolve(path));
  const entries = Object.entries(parseJson(textOf(bytes, path), configSchema, path).backends);
  return {
    file: path,
    backends: new Map(
      entries.map(([id, entry]) => [id, withAbsolutePaths({ ...entry, id, directory }, directory)]),
    ),
  };
}

/** A bare name that is not beside the config is left for the system's own search. */
function withAbsolutePaths(spec: BackendSpec, directory: string): BackendSpec {
  const absolute: Record<string, string> = {};
  for (const key of ['library', 'header', 'executable'] as const) {
    const path = spec[key];
    if (path === undefined) continue;
    const searched = key !== 'header' && basename(path) === path && !existsSync(resolve(directory, path));
    absolute[key] = searched ? path : resolve(directory, path);
  }
  return { ...spec, ...absolute };
}

/** The built-in backends, then those of the config. An entry may take a built-in's name, and so its place. */
export function backendIds(config: Config): string[] {
  const builtIn = Object.keys(RUNNERS).filter((id) => RUNNERS[id]!.use !== 'config');
  return [...new Set([...builtIn, ...config.backends.keys()])];
}

export function backendSpec(id: string, config: Config): BackendSpec {
  const known = backendIds(config);
  if (!known.includes(id)) throw new InputError(`there is no backend "${id}"; there are ${known.join(', ')}`);
  return config.backends.get(id) ?? { id, runner: id };
}

/** The backends that are tried when none is named. */
export function defaultBackendIds(config: Config): string[] {
  return backendIds(config).filter((id) => {
    const { use, standIn } = RUNNERS[backendSpec(id, config).runner]!;
    return config.backends.has(id) ? !standIn : use === 'default';
  });
}
