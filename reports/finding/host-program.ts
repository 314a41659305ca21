/** A reproducer for OpenCL or CUDA: one C file. Users' text goes only into string literals. */
import { fillerOf } from '../../harness/engine/margins.ts';
import { DEFAULT_STANDARD, lastOptionsWin } from '../../harness/engine/nvrtc-options.ts';
import { OPENCL_FEATURES } from '../../harness/engine/opencl-features.ts';
import type { JobDispatch } from '../../harness/engine/protocol.ts';
import { conditionOf, hostSource, type Script, wordList, wordsOf } from './script.ts';

const ESCAPES = new Map([...'"\\?'].map((each) => [each, `\\${each}`])).set('\n', '\\n');

/** `?` is escaped for fear of trigraphs. */
function cString(text: string): string {
  const characters = Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    const printable = byte >= 0x20 && byte < 0x7f;
    return ESCAPES.get(character) ?? (printable ? character : `\\${byte.toString(8).padStart(3, '0')}`);
  });
  return `"${characters.join('')}"`;
}

function data({ modules, buffers }: Script): string[] {
  const sources = modules.map(({ source }, i) => {
    const lines = source.split(/(?<=\n)/).map((line) => `  ${cString(line)}`);
    return `static const char source${i}[] =\n${lines.join('\n')};\n`;
  });
  const contents = buffers.map(
    ({ name, bytes }, i) =>
      `// ${cString(name)}\nstatic uint32_t data${i}[${wordsOf(bytes).length}] = {${wordList(bytes)}};`,
  );
  return [...sources, ...contents];
}

export type Host = 'opencl' | 'cuda';

/** As C expressions. The runner's first flag names its CUDA device's architecture, and the program works out its own. */
function optionsOf(host: Host, flags: readonly string[], options: readonly string[]): string[] {
  if (host === 'opencl') return [...flags, ...options].map(cString);
  const own = '--gpu-architecture=';
  const chosen = flags.slice(flags[0]?.startsWith(own) ? 1 : 0);
  return lastOptionsWin([own, DEFAULT_STANDARD, ...chosen, ...options]).map((option) =>
    option === own ? 'architecture' : cString(option),
  );
}

/** A device's value of each limit in which OpenCL's devices differ much, as a C expression. */
const OPENCL_LIMITS: Readonly<Record<string, string>> = {
  maxComputeInvocationsPerWorkgroup: 'limit(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0)',
  maxComputeWorkgroupSizeX: 'limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0)',
  maxComputeWorkgroupSizeY: 'limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, 1)',
  maxComputeWorkgroupSizeZ: 'limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, 2)',
  maxComputeWorkgroupStorageSize: 'limit(CL_DEVICE_LOCAL_MEM_SIZE, 0)',
  maxUniformBufferBindingSize: 'limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 0)',
  maxUniformBuffersPerShaderStage: 'limit(CL_DEVICE_MAX_CONSTANT_ARGS, 0)',
  minStorageBufferOffsetAlignment: 'limit(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0) / 8',
  minUniformBufferOffsetAlignment: 'limit(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0) / 8',
};

/** The program may meet a lesser device than the one that had the fault. CUDA's are alike in all of this. */
function openClNeeds(script: Script): string[] {
  const extensions = (script.features ?? []).flatMap((feature) => OPENCL_FEATURES[feature] ?? []);
  const limits = Object.entries(script.limits).filter(([name]) => name in OPENCL_LIMITS);
  return [
    ...extensions.map((name) => `if (!has("${name}")) finish(2, "this needs ${name}");`),
    ...limits.map(([name, need]) => {
      const unmet = `${OPENCL_LIMITS[name]} ${name.startsWith('max') ? '<' : '>'} ${need}`;
      return `if (${unmet}) finish(2, "this needs a ${name} of ${need}");`;
    }),
  ];
}

function builds({ modules, pipelines, flags, invalid }: Script, host: Host): string[] {
  const refused = invalid
    ? 'finish(0, "the invalid kernel was refused")'
    : 'finish(1, "a valid kernel was refused")';
  return pipelines.flatMap(({ module, entryPoint }, i) => {
    const options = [...optionsOf(host, flags, modules[module]!.options ?? []), 'NULL'].join(', ');
    const entry = entryPoint === undefined ? 'NULL' : cString(entryPoint);
    return [
      `Handle kernel${i} = build(source${module}, ${entry}, (const char *[]){${options}});`,
      `if (!kernel${i}) ${refused};`,
    ];
  });
}

function launch({ workgroups, workgroupSize, arguments: args }: JobDispatch, index: number): string[] {
  // An empty dispatch does nothing in WebGPU, and is an error here.
  if (workgroups.includes(0)) return [];
  const list = args.map((argument) =>
    argument.kind === 'buffer'
      ? `  {.buffer = buffer${argument.allocation}, .offset = ${argument.offset}, .size = ${argument.size}},`
      : `  {.value = (uint32_t[]){${wordsOf(argument.bytes).join(', ')}}, .size = ${argument.bytes.length}},`,
  );
  const head = `launch(kernel${index}, (size_t[]){${workgroups.join(', ')}}, (size_t[]){${workgroupSize.join(', ')}}`;
  return args.length > 0
    ? [`${head}, ${args.length}, (Argument[]){`, ...list, '});']
    : [`${head}, 0, NULL);`];
}

function transfersOf({ buffers, margins }: Script): { uploads: string[]; download: string }[] {
  return buffers.map(({ name, bytes: { length } }, i) => {
    if (!margins) {
      const data = `data${i}, ${Math.max(1, length)}`;
      return {
        uploads: [`Handle buffer${i} = upload(${data});`],
        download: `download(buffer${i}, ${data});`,
      };
    }
    const { before, after } = margins[i]!;
    const fields = [cString(name), before, length, after, `0x${fillerOf(i).toString(16)}`, 'NULL'];
    return {
      uploads: [
        `Guarded guarded${i} = {${fields.join(', ')}};`,
        `Handle buffer${i} = upload_guarded(&guarded${i}, data${i});`,
      ],
      download: `download_guarded(buffer${i}, &guarded${i}, data${i});`,
    };
  });
}

function run(script: Script): string[] {
  const { dispatches, checks } = script;
  const transfers = transfersOf(script);
  return [
    ...transfers.flatMap(({ uploads }) => uploads),
    ...dispatches.flatMap(launch),
    ...transfers.map(({ download }) => download),
    ...checks.map((check) => {
      const place = `"${check.type}", data${check.buffer}, ${check.offset}`;
      return `CHECK(${cString(check.name)}, ${place}, ${conditionOf(check, '==', 'INFINITY')}, ${cString(check.allowed)});`;
    }),
  ];
}

export function hostProgram(script: Script, host: Host, command: string): string {
  const main = [
    'start();',
    `int opened = argc > 1 ? open_device(argv[1]) : open_device(${cString(script.device)}) || open_device("");`,
    'if (!opened) finish(2, "there is no such device");',
    ...(host === 'opencl' ? openClNeeds(script) : []),
    ...builds(script, host),
    ...run(script),
    ...(script.invalid ? ['finish(1, "an invalid kernel was accepted");'] : []),
    'finish(wrong > 0, wrong ? "a value is wrong" : "the fault does not show");',
  ];
  return [
    `// ${command}\n// The kernel, its inputs and main() are at the end.`,
    hostSource('common.c'),
    hostSource(`${host}.c`),
    ...(script.margins?.length ? [hostSource('margins.c')] : []),
    ...data(script),
    '',
    'int main(int argc, char **argv) {',
    ...main.map((line) => `  ${line}`),
    '}\n',
  ].join('\n');
}
