import { Command, Option } from 'commander';
import { install, packagesFor, SetupError } from '../../runners/setup/install.ts';
import { cacheDirectory, installedPrefix, PACKAGES } from '../../runners/setup/packages.ts';
import { print } from '../print.ts';
import { CannotTestError } from '../rig.ts';

export function setupCommand(): Command {
  const optional = Object.entries(PACKAGES).flatMap(([name, entry]) => ('optional' in entry ? [name] : []));
  return new Command('setup')
    .description("install the software devices (lavapipe, wgpu-native, PoCL) in the user's cache")
    .addOption(new Option('--with <package...>', 'also install an optional package').choices(optional))
    .action(async (options: { with?: string[] }) => {
      const names = packagesFor(options.with ?? []);
      const hadAll = names.every(installedPrefix);
      await install(names, print).catch((error) => {
        throw error instanceof SetupError ? new CannotTestError(error.message) : error;
      });
      const installed = names.map((name) => `${name} ${PACKAGES[name].version}`);
      print(`Ready in ${cacheDirectory()}: ${installed.join(', ')}`);
      if (hadAll) print('If one is damaged, delete its folder there and run setup again.');
    });
}
