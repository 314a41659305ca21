import { Command, Option } from 'commander';
import { EXIT } from '../../harness/results/exit-code.ts';
import { backendSpec, loadConfig } from '../../runners/config.ts';
import { checkContract } from '../../runners/contract.ts';
import { type BackendUnavailable, openBackend } from '../../runners/session.ts';
import { duration } from '../options.ts';
import { print } from '../print.ts';
import { CannotTestError } from '../rig.ts';

export function contractCommand(): Command {
  return new Command('contract')
    .description("test a backend's runner against the contract that every runner must keep")
    .argument('<backend>', 'a built-in backend or an entry of the config')
    .option('--config <file>', 'the config file (default: gpuconform.config.json, if there is one)')
    .addOption(
      new Option('--timeout <duration>', 'how long one job may take')
        .argParser(duration)
        .default(30_000, '30s'),
    )
    .action(async (id: string, options: { config?: string; timeout: number }) => {
      const spec = backendSpec(id, await loadConfig(options.config));
      const backend = await openBackend(spec).catch((error: BackendUnavailable) => {
        throw new CannotTestError(`${id}: ${error.message}`);
      });
      print(`${id}: ${backend.info.device}`);
      const verdicts: string[] = [];
      for await (const { name, verdict, detail } of checkContract(backend, options.timeout)) {
        verdicts.push(verdict);
        print(`  ${verdict.padEnd(16)}${name}${detail ? `: ${detail}` : ''}`);
      }
      await backend.close();
      if (verdicts.includes('fail')) process.exitCode = EXIT.failed;
      else if (!verdicts.includes('pass')) process.exitCode = EXIT.couldNotTest;
    });
}
