/** What each thread of a run does. It has a worker of its own for every backend. */
import { workerData } from 'node:worker_threads';
import { anchored, anchorResult } from '../harness/engine/anchor.ts';
import { type BatchOptions, confirm } from '../harness/engine/batch.ts';
import { type Evaluation, evaluateBatch, evaluateCase } from '../harness/engine/evaluate.ts';
import type { PlannedBatch } from '../harness/engine/plan.ts';
import { serve } from '../harness/engine/pool.ts';
import type { Backend, DeviceInfo } from '../harness/engine/protocol.ts';
import { generateCase } from '../harness/engine/suite.ts';
import { Vigil } from '../harness/engine/vigil.ts';
import type { Case } from '../harness/kernel/case.ts';
import { steer } from '../harness/reduce/steer.ts';
import type { BackendInfo, Result } from '../harness/results/schema.ts';
import { type BackendSpec, BackendUnavailable } from '../runners/runner.ts';
import { openBackend } from '../runners/session.ts';
import { type Twin, twinBackend } from './check/twin.ts';
import { type Inquiry, type InquiryRequest, inquire, suspectsOf } from './inquiry.ts';
import { suiteOf } from './suites.ts';

export interface LaneSettings {
  readonly specs: readonly BackendSpec[];
  readonly timeoutMs: number;
}

export interface Work extends Pick<BatchOptions, 'skip'> {
  readonly backends: readonly string[];
}

export type Opening = { readonly info: DeviceInfo } | { readonly reason: string; readonly remedy: string };

const { specs, timeoutMs } = workerData as LaneSettings;
const opened = new Map<string, Backend>();

function plainCases(): Case[] {
  return ['layout/0', 'buffers/0'].map((id) => generateCase(suiteOf(id), [id], 1));
}

async function open(spec: BackendSpec): Promise<Opening> {
  try {
    const backend = await openBackend(spec);
    opened.set(spec.id, new Vigil(backend, plainCases));
    return { info: backend.info };
  } catch (error) {
    if (error instanceof BackendUnavailable) return { reason: error.reason, remedy: error.remedy };
    throw error;
  }
}

const backendsNamed = (ids: readonly string[]): Backend[] => ids.map((id) => opened.get(id)!);

const lane = {
  /** The first lane tries every backend. */
  open: (): Promise<Opening[]> => Promise.all(specs.map(open)),

  /** The others need the devices that it found: a GPU that has no room must not give way to a software device. */
  async join(backends: readonly BackendInfo[]): Promise<void> {
    await Promise.all(backends.map(({ id }) => open(specs.find((spec) => spec.id === id)!)));
    if (backends.some(({ id, device }) => opened.get(id)?.info.device !== device))
      throw new Error('a device could not be opened once more');
  },

  async batch({ planned, backends, skip }: Work & { planned: PlannedBatch }): Promise<Evaluation> {
    return evaluateBatch(suiteOf(planned.ids[0]!), planned, backendsNamed(backends), {
      timeoutMs,
      skip,
    });
  },

  /** A batch, less the cases that hold a trigger that their backend is to `avoid`. */
  async hunt({
    avoid,
    ...work
  }: Work & { planned: PlannedBatch; avoid: Parameters<typeof steer>[2] }): Promise<Evaluation> {
    return lane.batch({ ...work, skip: steer(suiteOf(work.planned.ids[0]!), work.planned, avoid) });
  },

  /** A user's case. `anchored` is the case as it was judged, where a backend's output became its `expect`. */
  async case({
    subject: given,
    twin,
    backends,
  }: Work & { subject: Case; twin?: Twin }): Promise<Evaluation & { anchored?: Case }> {
    const all = [...(twin ? [twinBackend(twin, given)] : []), ...backendsNamed(backends)];
    const { subject, anchor } = await anchored(given, all, timeoutMs);
    const { cases, results } = await evaluateCase(
      subject,
      all.filter(({ id }) => id !== anchor),
      { timeoutMs },
    );
    if (anchor === undefined) return { cases, results };
    return { cases, results: [anchorResult(subject, anchor), ...results], anchored: subject };
  },

  /** Reruns failures of one backend in a fresh worker. */
  async confirm(request: Pick<InquiryRequest, 'failures' | 'seed'>): Promise<Result[]> {
    return confirm(suspectsOf(request), opened.get(request.failures[0]!.result.backend)!, timeoutMs);
  },

  /** Reduces and groups failures of the first of `backends`. The others run each new finding. */
  async triage({ backends, ...request }: Work & InquiryRequest): Promise<Inquiry> {
    return inquire(request, backendsNamed(backends), timeoutMs);
  },

  async close(): Promise<void> {
    await Promise.all([...opened.values()].map((backend) => backend.close()));
  },
};

export type Lane = typeof lane;

serve(lane);
