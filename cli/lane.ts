/** What each thread of a run does. It has workers of its own for every backend. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { workerData } from 'node:worker_threads';
import { evaluateAnchored } from '../harness/engine/anchor.ts';
import type { BatchOptions } from '../harness/engine/batch.ts';
import { chargeBy } from '../harness/engine/effort.ts';
import { type Evaluation, evaluateOnLoan } from '../harness/engine/evaluate.ts';
import { Meter } from '../harness/engine/meter.ts';
import type { PlannedBatch } from '../harness/engine/plan.ts';
import type { Backend, DeviceInfo } from '../harness/engine/protocol.ts';
import { type Lender, Roster } from '../harness/engine/roster.ts';
import { serve } from '../harness/engine/thread.ts';
import type { Case } from '../harness/kernel/case.ts';
import { steer } from '../harness/reduce/steer.ts';
import type { BackendInfo, Result } from '../harness/results/schema.ts';
import { rebuiltPart } from '../runners/libraries.ts';
import { type BackendSpec, BackendUnavailable } from '../runners/runner.ts';
import { FailedProof } from '../runners/session.ts';
import { twinBackend } from './check/twin.ts';
import { type Inquiry, type InquiryRequest, inquire, rerunOn } from './inquiry.ts';
import { suiteOf } from './suites.ts';
import { openWatched } from './watched.ts';

export interface LaneSettings {
  readonly specs: readonly BackendSpec[];
  readonly timeoutMs: number;
}

export interface Work extends Pick<BatchOptions, 'skip'> {
  readonly backends: readonly string[];
}

interface BatchWork extends Work {
  readonly planned: PlannedBatch;
  /** A time on this machine's clock, after which no backend begins it. */
  readonly deadline?: number;
  /** A worker that has done no work of this epoch or a later one is first replaced. */
  readonly epoch?: number;
}

export type Opening =
  | { readonly info: DeviceInfo }
  | { readonly reason: string; readonly remedy: string; readonly isBroken: boolean };

const { specs, timeoutMs } = workerData as LaneSettings;
/** The first worker of each backend. */
const opened = new Map<string, Backend>();
let roster: Roster | undefined;
const suiteInHand = new AsyncLocalStorage<string>();
chargeBy(() => suiteInHand.getStore());

async function open(spec: BackendSpec): Promise<Opening> {
  try {
    const backend = await openWatched(spec);
    opened.set(spec.id, backend);
    return { info: backend.info };
  } catch (error) {
    if (error instanceof BackendUnavailable)
      return { reason: error.reason, remedy: error.remedy, isBroken: error instanceof FailedProof };
    throw error;
  }
}

/** A worker on the same device and build: a GPU that has no room must not give way to a software device. */
async function startAnother(first: BackendInfo): Promise<Backend | undefined> {
  const backend = await openWatched(specs.find((spec) => spec.id === first.id)!).catch(() => undefined);
  if (backend?.info.device === first.device && !rebuiltPart(first, backend.info)) return backend;
  await backend?.close();
  return undefined;
}

const epochs = new WeakMap<Backend, number>();

function renewing(lender: Lender, epoch: number): Lender {
  return {
    hasGivenUp: (id) => lender.hasGivenUp(id),
    lend: (id, work) =>
      lender.lend(id, async (backend) => {
        if ((epochs.get(backend) ?? 0) < epoch) {
          epochs.set(backend, epoch);
          await backend.close();
        }
        return work(backend);
      }),
  };
}

function evaluate({ planned, backends, skip, deadline, epoch }: BatchWork, own: Lender): Promise<Evaluation> {
  const lender = epoch ? renewing(own, epoch) : own;
  return suiteInHand.run(planned.suite, () =>
    evaluateOnLoan(suiteOf(planned.ids[0]!), planned, backends, lender, { timeoutMs, skip, deadline }),
  );
}

const lane = {
  /** The first lanes try every backend. */
  open: (): Promise<Opening[]> => Promise.all(specs.map(open)),

  /** Every lane gets the devices that those found, and its share of the jobs. */
  async join({ backends, jobs }: { backends: readonly BackendInfo[]; jobs: number }): Promise<void> {
    await Promise.all(
      backends.map(async (info) => {
        const backend = opened.get(info.id) ?? (await startAnother(info));
        if (backend) opened.set(info.id, backend);
      }),
    );
    roster = new Roster([...opened.values()], jobs, (id) =>
      startAnother(backends.find((each) => each.id === id)!),
    );
    if (opened.size < backends.length) throw new Error('a device could not be opened once more');
  },

  batch: (work: BatchWork): Promise<Evaluation> => evaluate(work, roster!),

  /**
   * A batch, less the cases that hold a trigger that their backend is to `avoid`. `milliseconds` is what it cost,
   * without its wait for workers.
   */
  async hunt({
    avoid,
    ...work
  }: BatchWork & { avoid: Parameters<typeof steer>[2] }): Promise<Evaluation & { milliseconds?: number }> {
    const meter = new Meter(roster!);
    const evaluation = await meter.begin(() => {
      const skip = steer(suiteOf(work.planned.ids[0]!), work.planned, avoid);
      for (const [backend, own] of skip) for (const id of work.skip?.get(backend) ?? []) own.add(id);
      return evaluate({ ...work, skip }, meter);
    });
    return { ...evaluation, milliseconds: meter.milliseconds };
  },

  /** A user's case, for a lane that has one job. */
  case({
    subject,
    twinChannel,
    twinLacks,
    backends,
  }: Work & { subject: Case; twinChannel?: string; twinLacks?: readonly string[] }): Promise<
    Evaluation & { anchored?: Case }
  > {
    const all = [
      ...(twinChannel ? [twinBackend(twinChannel, twinLacks)] : []),
      ...backends.map((id) => opened.get(id)!),
    ];
    return evaluateAnchored(subject, all, timeoutMs);
  },

  /** Reruns failures of one backend in a fresh worker. */
  async confirm(request: Pick<InquiryRequest, 'failures' | 'seed'>): Promise<Result[]> {
    const id = request.failures[0]!.result.backend;
    return roster!.lend(id, (backend) => rerunOn(backend, request, timeoutMs));
  },

  /** Reduces and groups failures of the first of `backends`. The others run each new finding. */
  async triage({ backends, ...request }: Work & InquiryRequest): Promise<Inquiry> {
    const configured = specs.some(({ id, directory }) => id === backends[0] && directory !== undefined);
    return inquire(request, backends, roster!, { timeoutMs, configured });
  },

  async close(): Promise<void> {
    await (roster?.close() ?? Promise.all([...opened.values()].map((backend) => backend.close())));
  },
};

export type Lane = typeof lane;

serve(lane);
