/** A reproducer for WebGPU: one HTML page. Users' text goes only into string literals. */
import type { JobDispatch } from '../../harness/engine/protocol.ts';
import { featureOf } from '../../harness/engine/support.ts';
import { namedBy } from '../../harness/wgsl/syntax/comments.ts';
import { conditionOf, hostSource, type Script, wordList, wordsOf } from './script.ts';

/** What would end a template literal or a script element, or what a parser would not keep as it is. */
const SPECIAL = /[\\`]|\$(?=\{)|<(?=[/!])|[^\P{Cc}\n\t]/gu;

function literal(text: string): string {
  return `\`${text.replace(SPECIAL, (special) => `\\x${special.charCodeAt(0).toString(16).padStart(2, '0')}`)}\``;
}

function json(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\x3c');
}

function list(name: string, items: readonly string[]): string {
  return `const ${name} = [${items.map((item) => `\n  ${item},`).join('')}\n];`;
}

/** A group that the kernel skips is empty. */
function passOf({ workgroups, arguments: args }: JobDispatch): object {
  const bound = args.filter((argument) => argument.kind === 'buffer');
  const groups = Array.from({ length: Math.max(0, ...bound.map(({ group }) => group + 1)) }, (_, index) =>
    bound
      .filter(({ group }) => group === index)
      .map(({ binding, allocation, offset, size }) => ({ binding, buffer: allocation, offset, size })),
  );
  return { workgroups, groups };
}

/** An invalid kernel may name an extension that does not exist. */
function featuresOf({ modules, control = '' }: Script): string[] {
  const sources = [...modules.map(({ source }) => source), control];
  const named = new Set(sources.flatMap((source) => namedBy('enable', source)));
  return ['f16', 'subgroups'].filter((name) => named.has(name)).map(featureOf);
}

export function page(script: Script): string {
  const { modules, pipelines, invalid, control, buffers, dispatches, checks } = script;
  const required = modules.flatMap(({ source }) => namedBy('requires', source));
  const data = {
    sources: modules.map(({ source }) => literal(source)),
    pipelines: pipelines
      .filter(({ entryPoint }) => entryPoint !== undefined)
      .map(({ module, entryPoint, constants }) => json({ module, entryPoint, constants })),
    buffers: buffers.map(
      ({ name, bytes }) =>
        `{ name: ${json(name)}, size: ${wordsOf(bytes).byteLength}, words: [${wordList(bytes)}] }`,
    ),
    dispatches: dispatches.map((dispatch) => json(passOf(dispatch))),
    checks: checks.map((check) => {
      const place = `"${check.type}", ${check.buffer}, ${check.offset}`;
      return `[${json(check.name)}, ${place}, (v) => ${conditionOf(check, '===', 'Infinity')}, ${json(check.allowed)}]`;
    }),
  };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>WebGPU reproducer</title>
<p>The last line says FAIL if the fault shows. The kernel and its inputs are at the top of this page's source.</p>
<pre></pre>
<script type="module">
${Object.entries(data)
  .map(([name, items]) => list(name, items))
  .join('\n')}
const features = ${json(featuresOf(script))};
const extensions = ${json([...new Set([...script.languageFeatures, ...required])])};
const limits = ${json(script.limits)};
const invalid = ${invalid};
const control = ${control === undefined ? null : literal(control)};

${hostSource('webgpu.js')}</script>
</html>
`;
}
