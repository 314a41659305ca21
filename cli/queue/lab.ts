/** Agents on other machines, in the place of this machine's threads. */
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { type Evaluation, undescribed } from '../../harness/engine/evaluate.ts';
import type { PlannedBatch } from '../../harness/engine/plan.ts';
import { InputError } from '../../harness/kernel/errors.ts';
import type { Lane } from '../lane.ts';
import { remark } from '../print.ts';
import { CannotTestError, type Crew, type Rig, type RigOptions } from '../rig.ts';
import { type Broker, withBroker } from './broker.ts';
import { Counter } from './counter.ts';
import { abandonedBatch, abandonedResult, ifWithdrawn } from './given-up.ts';
import {
  confirmationSchema,
  type Description,
  descriptionSchema,
  evaluationSchema,
  inquirySchema,
  queueOf,
  receptionOf,
} from './orders.ts';
import { deserted } from './presence.ts';

const QUIET_WAIT_MS = 3000;

/** The calls of a lane, each split into an order for every backend. */
function lanesOver(
  counters: ReadonlyMap<string, Counter>,
): Pick<Lane, 'batch' | 'hunt' | 'confirm' | 'triage'> {
  const evaluate = async (
    { planned, backends }: { planned: PlannedBatch; backends: readonly string[] },
    order: (id: string) => object,
    deadline = Infinity,
  ): Promise<Evaluation> => {
    const lapse = { deadline, reply: { cases: [], results: [] } };
    const parts = await Promise.all(
      backends.map((id) =>
        counters
          .get(id)!
          .ask(order(id), evaluationSchema, lapse)
          .catch(ifWithdrawn((reason) => abandonedBatch(planned.wanted, id, reason))),
      ),
    );
    const described = parts.find(({ cases }) => cases.length > 0)?.cases;
    return {
      cases: described ?? undescribed(planned.wanted),
      results: parts.flatMap(({ results }) => results),
    };
  };
  return {
    batch: ({ planned, backends, skip }) =>
      evaluate({ planned, backends }, (id) => ({ kind: 'batch', planned, skip: [...(skip?.get(id) ?? [])] })),
    hunt({ planned, backends, skip, avoid, deadline }) {
      const order = (id: string): object => {
        const skipped = planned.ids.filter((each) => skip?.get(id)?.has(each));
        return {
          kind: 'hunt',
          planned,
          avoid: avoid.get(id) ?? [],
          ...(skipped.length > 0 && { skip: skipped }),
        };
      };
      return evaluate({ planned, backends }, order, deadline);
    },
    confirm: (request) =>
      counters
        .get(request.failures[0]!.result.backend)!
        .ask({ kind: 'confirm', ...request }, confirmationSchema)
        .catch(
          ifWithdrawn((reason) =>
            request.failures.map(({ result }) => abandonedResult(result.case, result.backend, reason)),
          ),
        ),
    async triage({ backends: [own, ...rest], ...request }) {
      const others = rest.map((id) => counters.get(id)!.name);
      const inquiry = await counters
        .get(own!)!
        .ask({ kind: 'triage', ...request, others }, inquirySchema)
        .catch(ifWithdrawn((abandoned) => ({ findings: [], explanations: [], attempts: 0, abandoned })));
      const findings = inquiry.findings.map(({ finding, files }) => ({
        finding,
        files: new Map(files.map(([name, data]) => [name, Buffer.from(data, 'base64')])),
      }));
      return { ...inquiry, findings };
    },
  };
}

async function overBroker<T>(broker: Broker, options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  const opened: Counter[] = [];
  const ending = new AbortController();
  // Not `Promise.race`, which would hold every reply until the end.
  setMaxListeners(0, ending.signal);
  const pending = new Set<(reason: unknown) => void>();
  ending.signal.addEventListener('abort', () => {
    for (const reject of pending) reject(ending.signal.reason);
  });
  const untilEnded = <Reply>(work: () => Promise<Reply>): Promise<Reply> =>
    new Promise((resolve, reject) => {
      ending.signal.throwIfAborted();
      pending.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  /** An agent's absence ends the run, until `excused`. */
  const watch = (name: string, wanted: string, excused: AbortSignal): void => {
    const reason = (): string =>
      broker.options.connection.status === 'ready'
        ? `no agent of this release has offered ${wanted}`
        : "the queue's server is out of reach, and no agent has been heard";
    deserted(broker, name, options.timeout, AbortSignal.any([ending.signal, excused])).then(
      () => ending.abort(new CannotTestError(`${reason()} for ${options.timeout / 1000} s (--timeout)`)),
      () => {},
    );
  };
  const counterFor = (name: string): Counter => {
    const counter = new Counter(broker, name);
    opened.push(counter);
    return counter;
  };
  const describe = (id: string): Promise<Description> => {
    const answered = new AbortController();
    watch(receptionOf(id), id, answered.signal);
    setTimeout(QUIET_WAIT_MS, undefined, { signal: AbortSignal.any([ending.signal, answered.signal]) }).then(
      () => remark(`Waiting for an agent that offers ${id}`),
      () => {},
    );
    return counterFor(receptionOf(id))
      .ask({}, descriptionSchema)
      .finally(() => answered.abort());
  };
  options.signal?.addEventListener('abort', () => ending.abort());
  try {
    options.signal?.throwIfAborted();
    const descriptions = await untilEnded(() => Promise.all(options.backend!.map(describe)));
    const backends = descriptions.map(({ programs: _programs, ...info }) => info);
    const counters = new Map(backends.map((info) => [info.id, counterFor(queueOf(info))]));
    for (const { id, device, driver } of backends) {
      const { name, withdrawn } = counters.get(id)!;
      watch(name, `${id} on ${device} (${driver}) with the same libraries and flags`, withdrawn);
    }
    const lanes = lanesOver(counters);
    const call = (method: keyof typeof lanes, argument: never) =>
      untilEnded<unknown>(() => lanes[method](argument));
    return await use({
      pool: { size: options.jobs, appetite: options.jobs, call } as Crew,
      backends,
      missing: [],
      programs: (id) => descriptions.find((each) => each.id === id)!.programs,
    });
  } finally {
    ending.abort();
    await Promise.all(opened.map((counter) => counter.close()));
  }
}

/** Like `withRig`, with the backends of the agents at `options.queue`. */
export function withLab<T>(options: RigOptions, use: (rig: Rig) => Promise<T>): Promise<T> {
  if (!options.backend) throw new InputError('--queue needs --backend, to say which backends to wait for');
  return withBroker(options.queue!, (broker) => overBroker(broker, options, use), options.signal);
}
