import type { BackendInfo, Finding, Result, Run, Status } from '../../harness/results/schema.ts';

/** Breaks out of HTML, XML, a script element, Markdown, a line of CSV and a terminal, wherever it is not kept as text. */
export const AWKWARD =
  '=1+1 "</script></pre></noscript><img src=x id=escaped> ``` | [a](b) @all, \u001b[2J\n# z';

export function backendOf(id: string, fields: Partial<BackendInfo> = {}): BackendInfo {
  return {
    id,
    device: 'Device One',
    driver: '1.0',
    emulated: false,
    api: 'vulkan',
    software: false,
    languages: ['wgsl'],
    features: [],
    languageFeatures: [],
    limits: { maxBindGroups: 4 },
    libraries: [],
    flags: [],
    ...fields,
  };
}

export function resultOf(id: string, backend: string, status: Status, fields: Partial<Result> = {}): Result {
  const checked = status === 'pass' || status === 'mismatch' ? 10 : 0;
  return { case: id, backend, status, checked, undetermined: 0, ...fields };
}

export function findingOf(id: string, results: Result[], fields: Partial<Finding> = {}): Finding {
  const kernel = '@compute @workgroup_size(1)\nfn main() { outp[0] = clamp(inp[0], 1, 2); }';
  return {
    id,
    backend: results[0]!.backend,
    status: results[0]!.status,
    file: `findings/${id}/case.json`,
    title: 'i32 clamp',
    signature: { trigger: ['i32 clamp'] },
    case: results[0]!.case,
    attempts: 12,
    minimal: true,
    kernels: [kernel],
    sources: [{ language: 'wgsl', text: kernel }],
    results,
    ...fields,
  };
}

export function runOf(results: Result[], fields: Partial<Run> = {}): Run {
  return {
    version: 1,
    tool: '0.1.0',
    generator: '1',
    command: 'run',
    argv: ['run', '--seed', '1'],
    seed: 1,
    replay: [],
    started: '2026-01-01T00:00:00.000Z',
    seconds: 1,
    backends: [...new Set(results.map(({ backend }) => backend))].map((id) => backendOf(id)),
    cases: [],
    results,
    findings: [],
    ...fields,
  };
}

/** A run with `AWKWARD` wherever a user or a driver has a say. */
export function awkwardRun(): Run {
  const text = AWKWARD;
  const differences = [
    { name: text, type: text, allowed: text, actual: text, inputs: [{ name: text, value: text }] },
  ];
  const result = resultOf(text, text, 'mismatch', {
    differences,
    message: text,
    notes: [text],
    finding: text,
  });
  return runOf([result, resultOf('constructor', text, 'unsupported', { message: text })], {
    command: 'check',
    tool: text,
    argv: ['check', text],
    backends: [
      backendOf(text, { device: text, driver: text, api: text, flags: [text], limits: { [text]: 1 } }),
    ],
    cases: [{ id: text, tags: [text, '__proto__'], file: text, report: 'javascript:void 0' }],
    findings: [
      findingOf(text, [result], {
        title: text,
        kernels: [text],
        sources: [{ language: 'cuda', text: `${text};` }],
      }),
    ],
    unusable: [{ file: text, message: text }],
    gate: { baseline: text, surprises: [{ kind: 'new', backend: text, case: text, detail: text }] },
  });
}
