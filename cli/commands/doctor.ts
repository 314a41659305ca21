import { Command } from 'commander';
import { EXIT } from '../../harness/results/exit-code.ts';
import { backendIds, backendSpec, defaultBackendIds, loadConfig } from '../../runners/config.ts';
import { type Diagnosis, diagnose } from '../../runners/diagnosis.ts';
import type { DeviceSummary } from '../../runners/runner.ts';
import { backendList } from '../options.ts';
import { print } from '../print.ts';

interface DoctorOptions {
  readonly json?: boolean;
  readonly backend?: string[];
  readonly config?: string;
}

type Row = readonly [label: string, text: string | undefined];

export function doctorCommand(): Command {
  return new Command('doctor')
    .description("show each backend's device and versions, or why it is missing and the remedy")
    .option('--json', 'print JSON')
    .option('--backend <a,b>', 'only these backends; exit 125 if one is missing', backendList)
    .option('--config <file>', 'the config file (default: gpuconform.config.json, if there is one)')
    .action(async (options: DoctorOptions) => {
      const config = await loadConfig(options.config);
      const specs = (options.backend ?? backendIds(config)).map((id) => backendSpec(id, config));
      const defaults = defaultBackendIds(config);
      const backends = [];
      // One at a time: on a small machine, a dozen drivers that start together can miss their deadline.
      for (const spec of specs) {
        const diagnosis = { ...(await diagnose(spec)), default: defaults.includes(spec.id) };
        if (!options.json) print(describe(diagnosis));
        backends.push(diagnosis);
      }
      if (options.json) console.log(JSON.stringify({ version: 1, backends }, null, 2));
      if (options.backend && backends.some(({ available }) => !available))
        process.exitCode = EXIT.couldNotTest;
    });
}

function describe(diagnosis: Diagnosis & { default: boolean }): string {
  const state = [
    diagnosis.available ? 'ready' : 'missing',
    diagnosis.available && diagnosis.emulated && 'EMULATED on the CPU',
    !diagnosis.default && 'runs only when named',
  ];
  const rows: Row[] = [...rowsOf(diagnosis), ['note', diagnosis.note]];
  const lines = rows.flatMap(([label, text]) =>
    text ? [`  ${label.padEnd(10)}${text.replaceAll('\n', `\n${' '.repeat(12)}`)}`] : [],
  );
  return [`${diagnosis.id}: ${state.filter(Boolean).join(', ')}`, ...lines, ''].join('\n');
}

function rowsOf(diagnosis: Diagnosis): Row[] {
  if (!diagnosis.available) {
    return [
      ['reason', diagnosis.reason],
      ['remedy', diagnosis.remedy],
      ['sees', diagnosis.devices.map(deviceLine).join('\n')],
    ];
  }
  const libraries = diagnosis.libraries.map(({ name, version, sha256 }) =>
    [name, version, sha256 && `(sha256 ${sha256.slice(0, 12)})`].filter(Boolean).join(' '),
  );
  const chosen = diagnosis.devices.findIndex(({ device }) => device === diagnosis.device);
  return [
    ['device', deviceLine(diagnosis)],
    ['driver', diagnosis.driver],
    ['libraries', libraries.join('\n')],
    ['features', diagnosis.features.join(', ')],
    ['flags', diagnosis.flags.join(' ')],
    [
      'also sees',
      diagnosis.devices
        .filter((_, index) => index !== chosen)
        .map(deviceLine)
        .join('\n'),
    ],
  ];
}

function deviceLine({ device, api, software }: DeviceSummary): string {
  return `${device} [${api}, ${software ? 'software' : 'hardware'}]`;
}
