/** Vitest checks no types, so a misspelt or misplaced option would go unnoticed. */
import { warn } from '../print.ts';

export function warnOfIgnored(call: string, options: object, known: readonly string[]): void {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && !known.includes(name))
      warn(`${call}() ignores the option ${JSON.stringify(name)}. It takes ${known.join(', ')}`);
}
