/** Options of NVRTC that may be given only once, before version 13. Each is listed with its two spellings. */
const ARCHITECTURE = /^(--gpu-architecture|-arch)\b/;
const STANDARD = /^--?std\b/;

/** Leaves the last architecture and the last C++ standard, so that a default gives way to the user's. */
export function lastOptionsWin(options: readonly string[]): string[] {
  const isOverridden = (option: string, index: number): boolean =>
    [ARCHITECTURE, STANDARD].some(
      (name) => name.test(option) && options.slice(index + 1).some((later) => name.test(later)),
    );
  return options.filter((option, index) => !isOverridden(option, index));
}
