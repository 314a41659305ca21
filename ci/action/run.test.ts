import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../../cli/testing/command.ts';

test("the action's step gives GitHub an exit code, a summary and an annotation on the file", async () => {
  const caseFile = (x) => ({
    version: 1,
    kernel: 'k.wgsl',
    workgroups: [1],
    buffers: { x: { bytes: 4 } },
    expect: { x: { u32: [x] } },
  });
  const { folder: cwd, read } = workspace({
    'k.wgsl':
      '@group(0) @binding(0) var<storage, read_write> x: u32; @compute @workgroup_size(1) fn f() { x = 1; }',
    'right.json': caseFile(1),
    '$(wrong) ##[*.json': caseFile(2),
  });
  const env = {
    INPUT_COMMAND: 'check',
    INPUT_CASES: 'r*.json\n$(wrong) ##[*.json\n',
    INPUT_BACKEND: 'cpu',
    INPUT_OPTIONS: '--jobs 1\n--no-reduce',
    INPUT_OUT: 'my out',
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: '.',
    GITHUB_OUTPUT: 'output',
    GITHUB_STEP_SUMMARY: 'summary.md',
  };
  const { exitCode, stdout } = await execa('bash', [join(ROOT, 'ci/action/run.sh')], {
    cwd,
    env,
    reject: false,
  });
  expect([exitCode, read('output')]).toEqual([1, 'exit-code=1\n']);
  expect(stdout).toMatch(/^::stop-commands::(.+)\n[\s\S]*\n::\1::\n::error file=\$\(wrong\) ##\[\*\.json,/m);
  expect(read('summary.md')).toContain('## gpuconform check: 1 unexpected failure');
  expect(read('my out/junit.xml')).toContain('tests="2" failures="1"');
});
