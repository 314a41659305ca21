/** Options of NVRTC that may be given only once, before version 13. Each is listed with its two spellings. */
const ARCHITECTURE = /^(--gpu-architecture|-arch)\b/;
const STANDARD = /^--?std\b/;

/** The default of NVRTC 12 and 13. That of 11 is C++03, in which lowered kernels do not compile. */
export const DEFAULT_STANDARD = '--std=c++17';

export function namesArchitecture(options: readonly string[]): boolean {
  return options.some((option) => ARCHITECTURE.test(option));
}

/** Leaves the last architecture and the last C++ standard, so that a default gives way to the user's. */
export function lastOptionsWin(options: readonly string[]): string[] {
  const isOverridden = (option: string, index: number): boolean =>
    [ARCHITECTURE, STANDARD].some(
      (name) => name.test(option) && options.slice(index + 1).some((later) => name.test(later)),
    );
  return options.filter((option, index) => !isOverridden(option, index));
}
