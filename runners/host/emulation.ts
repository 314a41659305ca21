/** A runner that compiles a GPU language as C++ and runs it on the CPU. It is evidence about the source alone. */
import type { DeviceInfo } from '../../harness/engine/protocol.ts';
import { answerKernelJob } from '../native/launch.ts';
import { BackendUnavailable, chooseDevice, type DeviceSummary, JobFailure, type Runner } from '../runner.ts';
import { compilerVersion, preprocess, REMEDY } from './compiler.ts';
import type { Dialect } from './dialect.ts';
import { Execution, type Variation } from './execution.ts';
import { garbageFlags } from './garbage.ts';
import { BUFFER_ALIGNMENT, loadScheduler, MAX_INVOCATIONS, type Scheduler } from './scheduler.ts';

const FLAGS = [
  '-O0',
  '-fvisibility=hidden',
  '-fno-exceptions',
  '-fno-rtti',
  '-fmax-errors=5',
  // Later versions of g++ would otherwise keep halves as floats between operations.
  '-fexcess-precision=16',
  // If the config turns a sanitizer on, its first report ends the worker.
  '-fno-sanitize-recover=all',
];

/** See `kernel.h`. */
const WATCH_CASTS = ['-fsanitize=float-cast-overflow', '-DGPUCONFORM_WATCH_CASTS'];

const LIMITS = {
  minStorageBufferOffsetAlignment: BUFFER_ALIGNMENT,
  minUniformBufferOffsetAlignment: BUFFER_ALIGNMENT,
  maxComputeInvocationsPerWorkgroup: MAX_INVOCATIONS,
  maxComputeWorkgroupSizeX: MAX_INVOCATIONS,
  maxComputeWorkgroupSizeY: MAX_INVOCATIONS,
  maxComputeWorkgroupSizeZ: MAX_INVOCATIONS,
};

function setUp(flags: readonly string[]): { scheduler: Scheduler; garbage: string[] } {
  try {
    return { scheduler: loadScheduler(flags), garbage: garbageFlags() };
  } catch (error) {
    const remedy = flags.length > 0 ? `Check "flags" in the config: they go to g++. ${REMEDY}` : REMEDY;
    throw error instanceof JobFailure ? new BackendUnavailable(error.message, remedy) : error;
  }
}

/** Clang 14 has none on x86. */
function hasHalves(): boolean {
  return !preprocess('__FLT16_MAX__', []).includes('__FLT16_MAX__');
}

export function emulation(dialect: Dialect): Runner {
  const devices = (): DeviceSummary[] => [
    { device: `${dialect.api} emulated on the CPU`, driver: compilerVersion(), api: 'host', software: true },
  ];
  return {
    devices,
    open(spec) {
      const summary = chooseDevice(devices(), spec, REMEDY);
      if (dialect.language === 'msl' && summary.driver.includes('clang version'))
        throw new BackendUnavailable("CXX is clang, which would take MSL's literals for doubles", REMEDY);
      const { scheduler, garbage } = setUp(spec.flags ?? []);
      const chosen = [...dialect.flags, ...(spec.flags ?? [])];
      const flags = [...FLAGS, ...garbage, ...chosen];
      const info: DeviceInfo = {
        ...summary,
        emulated: true,
        languages: [dialect.language],
        features: [...(hasHalves() ? ['shader-f16'] : []), 'subgroups'],
        languageFeatures: [],
        limits: LIMITS,
        libraries: [],
        flags,
        probes: [],
      };
      const watch = flags.some((flag) => /^-fsanitize=.*float-cast-overflow/.test(flag)) ? [] : WATCH_CASTS;
      const flagsFor = ({ reversed, positiveGarbage }: Variation): string[] => {
        // The compiler's garbage is negative, and arithmetic that is never used may overflow on ours.
        if (positiveGarbage) return [...FLAGS, ...chosen, '-fno-sanitize=all'];
        // A cast that is out of range only in this order must not excuse a race.
        return reversed ? flags : [...watch, ...flags];
      };
      const open = { dialect, scheduler, flagsFor };
      return {
        info,
        run: (job) => answerKernelJob(job, info, (work, defer) => new Execution(open, defer).run(work)),
      };
    },
  };
}
