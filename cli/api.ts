/**
 * gpuconform as a library. For vitest, `gpuconform/vitest` turns the same calls into tests.
 * @module
 */
export type { DeviceInfo } from '../harness/engine/protocol.ts';
export type { Profile } from '../harness/engine/suite.ts';
export type { Case } from '../harness/kernel/case.ts';
export { InputError, NotSupportedError } from '../harness/kernel/errors.ts';
export { type Change, changesBetween } from '../harness/results/compare.ts';
export { type FileSet, saveCase } from '../harness/results/save-case.ts';
export type { Difference, Finding, Result, Run, Status } from '../harness/results/schema.ts';
export { type CaseDefinition, createCase, loadCase } from './library/cases.ts';
export type { Counterexample, PropertyOptions, PropertyOutcome } from './library/property.ts';
export { isFailure } from './library/status.ts';
export { openTesters, type SuiteOptions, type Tester, type TesterOptions } from './library/tester.ts';
export { readRun } from './read-run.ts';
export { CannotTestError } from './rig.ts';
