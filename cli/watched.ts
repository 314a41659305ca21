import type { Backend } from '../harness/engine/protocol.ts';
import { generateCase } from '../harness/engine/suite.ts';
import { Vigil } from '../harness/engine/vigil.ts';
import type { Case } from '../harness/kernel/case.ts';
import type { BackendSpec } from '../runners/runner.ts';
import { openBackend } from '../runners/session.ts';
import { suiteOf } from './suites.ts';

/** They need no feature, and share so little that one ordinary fault does not hit both. */
export function plainCases(): Case[] {
  return ['operators/add/u32/storage', 'layout/16'].map((id) => generateCase(suiteOf(id), [id], 1));
}

/** Opens a backend that is given up if it dies on everything. Rejects with `BackendUnavailable`. */
export async function openWatched(spec: BackendSpec): Promise<Backend> {
  return new Vigil(await openBackend(spec), plainCases);
}
