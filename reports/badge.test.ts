import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { badge } from './badge.ts';
import { columnsOf } from './survey.ts';
import { awkwardRun, backendOf, resultOf, runOf } from './testing/runs.ts';

function read(run) {
  const [tags, texts] = [[], []];
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => tags.push(tag));
  parser.on('text', (text) => text.trim() && texts.push(text));
  parser.write(badge(columnsOf([{ name: 'A', run }])[0])).close();
  const colour = tags.findLast(({ name }) => name === 'rect').attributes.fill;
  return { names: tags.map(({ name }) => name), title: texts[0], colour };
}

const [GREEN, AMBER, RED, GREY, PURPLE] = ['#1a7f37', '#9a6700', '#cf222e', '#656d76', '#8250df'];
const gateOf = (backend) => ({ baseline: 'b', surprises: [{ kind: 'missing', backend, detail: '' }] });
const pass = resultOf('a', 'x', 'pass');

test.each([
  ['x: 1 pass', GREEN, runOf([pass])],
  ['x: 1 fail, 1 pass', RED, runOf([pass, resultOf('b', 'x', 'crash')])],
  ['x: 1 fail (1 known)', AMBER, runOf([resultOf('b', 'x', 'crash', { known: true })])],
  ['x: 1 pass, partial', AMBER, runOf([pass], { partial: true })],
  ['x: 1 pass, partial', AMBER, runOf([pass], { shard: { index: 1, count: 2 } })],
  ['x: 1 pass, partial', AMBER, runOf([pass], { unusable: [{ message: 'k.wgsl: bad' }] })],
  ['x: 1 pass, partial', AMBER, runOf([pass], { gate: gateOf('y') })],
  ['x: 1 pass, partial', AMBER, runOf([pass], { command: 'check', cases: [{ id: 'b', defects: [{}] }] })],
  ['x: 1 pass, partial', AMBER, runOf([pass, resultOf('b', 'y', 'pass')], { cases: [{ id: 'b' }] })],
  ['x: 1 pass', GREEN, runOf([pass, resultOf('b', 'y', 'pass')], { cases: [{ id: 'a' }] })],
  [
    'x: 1 pass, 1 unsupported, partial',
    AMBER,
    runOf([pass, resultOf('b', 'x', 'unsupported'), resultOf('b', 'twin', 'pass')], {
      command: 'check',
      cases: [{ id: 'b', file: 'b.json' }],
    }),
  ],
  ['x: 1 pass, off its baseline', RED, runOf([pass], { gate: gateOf('x') })],
  ['x: 1 fail, 1 pass', RED, runOf([pass, resultOf('b', 'x', 'undetermined', { tooLittle: true })])],
  [
    'x: 1 fail (1 known), 1 error',
    PURPLE,
    runOf([resultOf('a', 'x', 'crash', { known: true }), resultOf('b', 'x', 'error')]),
  ],
  ['x (emulated): 1 pass', AMBER, runOf([pass], { backends: [backendOf('x', { emulated: true })] })],
  ['x: 1 unsupported', GREY, runOf([resultOf('b', 'x', 'unsupported')])],
])('%s', (title, colour, run) => {
  expect(read(run)).toMatchObject({ title: `gpuconform: ${title}`, colour });
});

test("a backend's name stays text", () => {
  const { names, title } = read(awkwardRun());
  expect(names).toEqual(read(runOf([pass])).names);
  expect(title).toContain('<img src=x');
});
