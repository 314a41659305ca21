/** The backends of a run, and the threads that drive them. */

import { createRequire } from 'node:module';
import { Pool } from '../harness/engine/pool.ts';
import { fingerprintOf } from '../harness/kernel/hash.ts';
import type { BackendInfo } from '../harness/results/schema.ts';
import { programsOf } from '../runners/command/programs.ts';
import { backendSpec, type Config, defaultBackendIds, loadConfig } from '../runners/config.ts';
import type { BackendSpec, BackendUnavailable } from '../runners/runner.ts';
import type { Lane, LaneSettings, Opening } from './lane.ts';
import { warn } from './print.ts';
import { firstThreads, sharesOf, type Workload } from './shares.ts';
import { tuneForShortLivedCode } from './tuning.ts';

/** Nothing can be tested. Commands exit 125 on it. */
export class CannotTestError extends Error {
  override readonly name = 'CannotTestError';
}

export interface RigOptions {
  /** By default, all that are available. */
  readonly backend?: readonly string[];
  readonly config?: string;
  readonly jobs: number;
  /** Without one, each job has a thread. */
  readonly workload?: Workload;
  /** In milliseconds. */
  readonly timeout: number;
  /** The URL at which agents take the work, in place of this machine's backends. */
  readonly queue?: string;
  /** Stops all work, so that every call of the pool rejects. */
  readonly signal?: AbortSignal;
}

/** Whatever does a lane's work: threads here, or agents elsewhere. */
export type Crew = Pick<Pool<Lane>, 'call' | 'size' | 'appetite'> & Partial<Pick<Pool<Lane>, 'effort'>>;

export interface Rig {
  readonly pool: Crew;
  readonly backends: readonly BackendInfo[];
  /** The default backends that this machine lacks. */
  readonly missing: readonly string[];
  /** Digests of what this machine's config adds to the backends. */
  readonly settings?: readonly string[];
  /** Digests of a backend's files, if it is a `command` runner. */
  programs(id: string): string[];
}

export function absenceOf(
  id: string,
  { reason, remedy }: Pick<BackendUnavailable, 'reason' | 'remedy'>,
): string {
  return `${id} is not available: ${reason}\n  ${remedy}`;
}

/** Every machine lacks some built-in backend, but one from the config, or whose device is there, was meant to run. */
export function warnOfUntested(absence: string, isConfigured: boolean, isBroken: boolean): void {
  if (isConfigured || isBroken)
    warn(
      `${isConfigured ? "the config's " : ''}${absence}\n  To make this an error, name the backends to test.`,
    );
}

/** What a config says that a device's description does not show. */
function settingsOf({ id, env, command, translator, abi }: BackendSpec): string[] {
  const settings = [env, command, translator, abi];
  return settings.some(Boolean) ? [fingerprintOf([id, ...settings])] : [];
}

/** A GPU's driver opens devices one at a time. Lanes that start in turn can work while the rest wait for it. */
const STARTS_AT_ONCE = 32;

async function rigOf(
  pool: Pool<Lane>,
  openings: readonly Opening[],
  ids: readonly string[],
  config: Config,
  options: RigOptions,
): Promise<Rig> {
  const backends: BackendInfo[] = [];
  const missing = new Map<string, string>();
  const broken = new Set<string>();
  openings.forEach((opening, i) => {
    const id = ids[i]!;
    if ('info' in opening) {
      const { probes: _probes, ...info } = opening.info;
      backends.push({ id, ...info });
    } else {
      missing.set(id, absenceOf(id, opening));
      if (opening.isBroken) broken.add(id);
    }
  });
  const reasons = [...missing.values()].join('\n');
  if (options.backend && missing.size > 0) throw new CannotTestError(reasons);
  if (backends.length === 0) throw new CannotTestError(`no backend is available\n${reasons}`);
  for (const [id, absence] of missing) warnOfUntested(absence, config.backends.has(id), broken.has(id));
  const shares = sharesOf(options.jobs, backends.length, options.workload);
  const atOnce = Math.ceil(STARTS_AT_ONCE / backends.length);
  await pool.staff(shares, 'join', (jobs) => ({ backends, jobs }), atOnce);
  const settings = backends.flatMap(({ id }) => settingsOf(backendSpec(id, config)));
  const programs = (id: string): string[] => programsOf(backendSpec(id, config));
  return { pool, backends, missing: [...missing.keys()], settings, programs };
}

const devicesIn = (openings: readonly Opening[]): string =>
  JSON.stringify(openings.map((opening) => 'info' in opening && opening.info.device));

/** Opens and proves the backends, hands them to `use`, and then has every worker end. The process lasts until they have. */
export async function withRig<T>(options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  const config = await loadConfig(options.config);
  const ids = options.backend ?? defaultBackendIds(config);
  const settings: LaneSettings = {
    specs: ids.map((id) => backendSpec(id, config)),
    timeoutMs: options.timeout,
  };
  const module = createRequire(import.meta.url).resolve('#root/dist/cli/lane.js');
  tuneForShortLivedCode(options.workload !== undefined);
  const attempt = async (threads: number): Promise<T> => {
    options.signal?.throwIfAborted();
    const pool = new Pool<Lane>(module, settings, threads, ['batch', 'hunt']);
    options.signal?.addEventListener('abort', () => pool.close());
    try {
      const [first, ...others] = await pool.callEach('open', undefined);
      if (others.every((each) => devicesIn(each) === devicesIn(first!)))
        return await use(await rigOf(pool, first!, ids, config, options));
    } finally {
      // A GPU's driver takes a second or two to let its workers go, in which the reports can be written.
      void pool.close();
    }
    // A device had no room for them all, so the first thread must have it before any other asks.
    await pool.close();
    return attempt(1);
  };
  return attempt(firstThreads(options.jobs, options.workload));
}
