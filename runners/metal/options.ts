/** Metal compiles source with an options object. Jobs state options as Apple's `metal` command takes them. */
import { JobFailure } from '../runner.ts';

export const MATH_MODES = { safe: 0, relaxed: 1, fast: 2 } as const;
export const MATH_FUNCTIONS = { fast: 0, precise: 1 } as const;

/** The language versions that came with macOS 11, whose kernel is Darwin 20, and with each release up to 15. */
const LANGUAGE_VERSIONS = ['2.3', '2.4', '3.0', '3.1', '3.2'];
const FIRST_DARWIN = 20;

/**
 * Metal's own default is fast math, under which its accuracy tables promise less than WGSL's. Its default language
 * version depends on how Node was built.
 */
export function defaultFlags(kernelRelease: string): string[] {
  const age = Number.parseInt(kernelRelease, 10) - FIRST_DARWIN;
  const language = age >= 0 ? [`-std=metal${LANGUAGE_VERSIONS[age] ?? LANGUAGE_VERSIONS.at(-1)}`] : [];
  return ['-fmetal-math-mode=safe', '-fmetal-math-fp32-functions=precise', ...language];
}

export interface CompileOptions {
  readonly mathMode: keyof typeof MATH_MODES;
  readonly mathFunctions: keyof typeof MATH_FUNCTIONS;
  readonly languageVersion?: number;
  /** `#define` lines. */
  readonly defines: string;
}

type Change = (match: RegExpExecArray, options: CompileOptions) => Partial<CompileOptions>;

const FLAGS: readonly (readonly [RegExp, Change])[] = [
  [/^-fmetal-math-mode=(safe|relaxed|fast)$/, ([, mode]) => ({ mathMode: mode as keyof typeof MATH_MODES })],
  [
    /^-fmetal-math-fp32-functions=(fast|precise)$/,
    ([, kind]) => ({ mathFunctions: kind as keyof typeof MATH_FUNCTIONS }),
  ],
  [/^-ffast-math$/, () => ({ mathMode: 'fast', mathFunctions: 'fast' })],
  [/^-fno-fast-math$/, () => ({ mathMode: 'safe', mathFunctions: 'precise' })],
  [
    /^-std=(?:macos-)?metal(\d)\.(\d)$/,
    ([, major, minor]) => ({ languageVersion: (Number(major) << 16) + Number(minor) }),
  ],
  [
    /^-D(\w+)(?:=(.*))?$/,
    ([, name, value = '1'], { defines }) => ({ defines: `${defines}#define ${name} ${value}\n` }),
  ],
];

function withFlag(options: CompileOptions, flag: string): CompileOptions {
  for (const [pattern, change] of FLAGS) {
    const match = pattern.exec(flag);
    if (match) return { ...options, ...change(match, options) };
  }
  throw new JobFailure('rejected', `Metal has no run-time compiler option for "${flag}"`);
}

/** Later flags override earlier ones. */
export function parseFlags(flags: readonly string[]): CompileOptions {
  return flags.reduce(withFlag, { mathMode: 'safe', mathFunctions: 'precise', defines: '' });
}

/** The source with the macros of `-D`, and its own line numbers. */
export function withDefines(source: string, { defines }: CompileOptions): string {
  return defines ? `${defines}#line 1\n${source}` : source;
}
