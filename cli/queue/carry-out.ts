/** What an agent does with one order. */
import { z } from 'zod';
import type { Result } from '../../harness/results/schema.ts';
import type { Work } from '../lane.ts';
import type { Rig } from '../rig.ts';
import { type Order, orderSchema, queueOf } from './orders.ts';

function idsIn(order: Order): string[] {
  if ('planned' in order) return [...order.planned.ids, ...order.planned.wanted];
  return order.failures.flatMap(({ result }) => [result.case, ...(result.batch ?? [])]);
}

export function validOrder(data: unknown, backend: string, existing: ReadonlySet<string>): Order {
  const { data: order, error } = orderSchema.safeParse(data);
  if (error) throw new Error(`the order is malformed: ${z.prettifyError(error)}`);
  const unknown = idsIn(order).find((id) => !existing.has(id));
  if (unknown !== undefined) throw new Error(`there is no case ${JSON.stringify(unknown)}`);
  if ('failures' in order && order.failures.some(({ result }) => result.backend !== backend))
    throw new Error(`the order is not for ${backend}`);
  return order;
}

export const summaryOf = (order: Order): string => `${order.kind} ${idsIn(order)[0]}`;

interface Done {
  readonly reply: unknown;
  /** Why the backend was given up, if it was. */
  readonly abandoned: string | undefined;
}

function doneWith(reply: unknown, results: readonly Result[]): Done {
  return { reply, abandoned: results.find(({ abandoned }) => abandoned)?.message };
}

export async function carryOut(order: Order, backend: string, epoch: number, rig: Rig): Promise<Done> {
  const { pool } = rig;
  const work = { backends: [backend], epoch };
  const only = (ids?: readonly string[]): Work['skip'] => new Map([[backend, new Set(ids)]]);
  switch (order.kind) {
    case 'batch': {
      const reply = await pool.call('batch', { ...order, ...work, skip: only(order.skip) });
      return doneWith(reply, reply.results);
    }
    case 'hunt': {
      const reply = await pool.call('hunt', {
        ...order,
        ...work,
        skip: only(order.skip),
        avoid: new Map([[backend, order.avoid]]),
      });
      return doneWith(reply, reply.results);
    }
    case 'confirm': {
      const reply = await pool.call('confirm', order);
      return doneWith(reply, reply);
    }
    case 'triage': {
      const others = order.others.flatMap(
        (queue) => rig.backends.find((own) => queueOf(own) === queue)?.id ?? [],
      );
      const { abandoned, ...inquiry } = await pool.call('triage', {
        ...order,
        backends: [backend, ...others],
      });
      const findings = inquiry.findings.map(({ finding, files }) => ({
        finding,
        files: [...files].map(([name, data]) => [name, Buffer.from(data).toString('base64')]),
      }));
      return { reply: { ...inquiry, findings }, abandoned };
    }
  }
}
