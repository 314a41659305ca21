/** Into which smaller kernels a batch that fails as a whole is split. */
import type { Case } from '../kernel/case.ts';
import type { Backend, Outcome } from './protocol.ts';

type Ids = readonly string[];

/** What a backend makes of the text of some cases' kernel, short of a pipeline. */
export type Screen = (ids: Ids) => Promise<Outcome['kind']>;

/** Only WebGPU has a step that checks a module and generates no code; a translator has none. Never rejects. */
export function screenOn(backend: Backend, subject: (ids: Ids) => Case, timeoutMs: number): Screen {
  return async (ids) => {
    if (backend.info.languages[0] !== 'wgsl' || backend.info.directLanguage) return 'unsupported';
    try {
      const modules = [{ language: 'wgsl', source: subject(ids).dispatches[0]!.kernel!.text }] as const;
      return (await backend.run({ kind: 'compile', modules, pipelines: [] }, timeoutMs)).kind;
    } catch {
      return 'error';
    }
  };
}

/** Quarters find one culprit in as many kernels as halves do, and many in fewer, for half of the text compiled. */
export function piecesOf(ids: Ids): Ids[] {
  const size = Math.ceil(ids.length / (ids.length > 8 ? 4 : 2));
  return Array.from({ length: Math.ceil(ids.length / size) }, (_, i) => ids.slice(i * size, (i + 1) * size));
}

/** The cases that may be refused alone. It is a hint: a verdict comes only from a kernel that was given to run. */
export async function suspectsIn(ids: Ids, screen: Screen): Promise<Ids> {
  const kind = await screen(ids);
  if (kind === 'done' || kind === 'unsupported') return [];
  if (kind !== 'rejected' || ids.length === 1) return ids;
  const suspects: string[] = [];
  for (const piece of ids.length > 4 ? piecesOf(ids) : ids.map((id) => [id]))
    suspects.push(...(await suspectsIn(piece, screen)));
  return suspects;
}
