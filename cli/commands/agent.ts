import { Command } from 'commander';
import { firstInterruption } from '../interruption.ts';
import { withRigOptions } from '../options.ts';
import { remark } from '../print.ts';
import { queueOption } from '../queue/address.ts';
import { serveQueue } from '../queue/agent.ts';
import { withBroker } from '../queue/broker.ts';
import { type RigOptions, withRig } from '../rig.ts';
import { ALL_SUITES } from '../suites.ts';
import { tuneForHoursOfWork } from '../tuning.ts';

function action(options: RigOptions & { readonly queue: string }): Promise<void> {
  tuneForHoursOfWork(options.jobs);
  return withBroker(options.queue, (broker) =>
    withRig({ ...options, workload: { batches: Infinity, suites: ALL_SUITES } }, (rig) =>
      serveQueue(broker, rig, firstInterruption(), remark),
    ),
  );
}

export function agentCommand(): Command {
  return withRigOptions(new Command('agent'))
    .description("lend this machine's backends to run --queue and hunt --queue")
    .addOption(queueOption().env('GPUCONFORM_QUEUE').makeOptionMandatory())
    .action(action);
}
