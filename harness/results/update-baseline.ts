/** Brings a baseline up to date with a run, keeping what people wrote and what the run did not cover. */
import {
  appliesTo,
  type Baseline,
  type BaselineBlock,
  compareLimits,
  expectationOf,
  isEmpty,
  isMark,
  listingsFor,
  meets,
} from './baseline.ts';
import type { Scope } from './gate.ts';
import { packIds, unpackIds } from './id-set.ts';
import { type BackendInfo, isFailure, type Result, type Run } from './schema.ts';
import { expectationFor, readsGarbage, varyingFindings } from './status.ts';

/** Takes a case out of a block, which keeps what was written about it. */
function strike(block: BaselineBlock, id: string): void {
  const entry = block.cases[id];
  delete block.cases[id];
  const words = typeof entry === 'object' ? [entry.note, entry.bug].filter(Boolean).join(' ') : '';
  if (words) block.note = [block.note, `${id}: ${words}`].filter(Boolean).join('\n');
}

/** Of a baseline from another seed or generator, the findings, the remarks and the marks still hold. */
export function carriedOver(
  baseline: Baseline,
  { generator, seed }: Pick<Run, 'generator' | 'seed'>,
): Baseline {
  const known = structuredClone(baseline.known);
  for (const block of known)
    for (const [id, entry] of Object.entries(block.cases)) if (!isMark(entry)) strike(block, id);
  return { ...baseline, generator, seed, known, passed: {} };
}

/**
 * A new case joins the narrowest block of its fault, since another device may pass it. A listed one keeps its limits:
 * with fewer it would contend with the entry for the other devices, and with more they would lose it.
 */
function blockFor(
  known: BaselineBlock[],
  run: Run,
  backend: BackendInfo,
  result: Result,
  former?: BaselineBlock,
): BaselineBlock {
  const fitting = known
    .filter((block) => appliesTo(block, backend) && block.finding === result.finding)
    .sort(compareLimits);
  const existing = former ? fitting.find((block) => compareLimits(block, former) >= 0) : fitting.at(-1);
  if (existing) return existing;
  const { title, signature } = run.findings.find(({ id }) => id === result.finding) ?? {};
  const block = {
    backend: backend.id,
    device: former?.device,
    driver: former?.driver,
    finding: result.finding,
    title,
    note: '',
    bug: '',
    signature,
    cases: {},
  };
  known.push(block);
  return block;
}

/**
 * Removes the entry that a result did not meet, and those behind it that would take its place. A wider block is for
 * other devices too, so it yields only to a pass. The words on a case that still fails go to its new entry.
 */
function withdraw(result: Result, listed: BaselineBlock, blocks: readonly BaselineBlock[]): void {
  const { case: id, status } = result;
  if (isFailure(status)) delete listed.cases[id];
  for (const block of blocks) {
    const entry = block.cases[id];
    if (!entry || isMark(entry)) continue;
    if (status === 'pass' ? meets(result, expectationOf(entry)) : compareLimits(block, listed) !== 0)
      continue;
    strike(block, id);
    if (status === 'pass') block.fixed = true;
  }
}

function updateBackend(baseline: Baseline, run: Run, backend: BackendInfo, scope: Scope): void {
  const listings = listingsFor(baseline, backend);
  const own = baseline.known.filter((block) => appliesTo(block, backend));
  const passed = unpackIds(new Map(Object.entries(baseline.passed)).get(backend.id) ?? []);
  const listed = baseline.known.map(({ finding, signature }) => ({ id: finding, signature }));
  const varying = varyingFindings(run.results, [...run.findings, ...listed]);
  for (const block of own) for (const id of Object.keys(block.cases)) if (scope.isGone(id)) strike(block, id);
  for (const result of run.results.filter((each) => each.backend === backend.id)) {
    const { case: id, status } = result;
    const listing = listings.get(id);
    if (meets(result, listing?.expectation)) continue;
    const old = listing?.block.cases[id];
    if (listing) withdraw(result, listing.block, own);
    if (status === 'pass') passed.add(id);
    else passed.delete(id);
    if (!isFailure(status)) continue;
    // An unreduced failure cannot be told from the fault that was listed, so it stays in that block.
    const unreduced = run.findings.some((finding) => finding.id === result.finding && finding.attempts === 0);
    const block =
      listing && unreduced ? listing.block : blockFor(baseline.known, run, backend, result, listing?.block);
    const exact = varying.has(result.finding) ? status : expectationFor(result);
    const expect = status === 'mismatch' && readsGarbage(block.signature) ? 'garbage' : exact;
    block.cases[id] = typeof old === 'object' ? { ...old, expect } : expect;
  }
  baseline.passed[backend.id] = packIds([...passed].filter((id) => !scope.isGone(id)));
}

export function updateBaseline(old: Baseline | undefined, run: Run, scope: Scope): Baseline {
  const empty: Baseline = { version: 1, generator: run.generator, seed: run.seed, known: [], passed: {} };
  const baseline = structuredClone(old ?? empty);
  for (const backend of run.backends) updateBackend(baseline, run, backend, scope);
  // A fault is fixed only when all its cases are.
  for (const block of baseline.known) if (!isEmpty(block)) delete block.fixed;
  // A renewal empties the blocks of cases and devices that it does not run, which would come back with no limit.
  const keepsLimit = ({ device, driver, fixed }: BaselineBlock): boolean =>
    Boolean(device || driver) && !fixed;
  // A block with remarks stays when its cases go: they may come back, and the words would be lost.
  const known = baseline.known.filter(
    (block) => !isEmpty(block) || block.note || block.bug || keepsLimit(block),
  );
  return { ...baseline, known };
}
