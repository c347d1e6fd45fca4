import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeClientFiles } from '#harness/process/client-files.js';
import { commandContext } from '#harness/process/context.js';
import { InputError, resolveApi } from '#shared';
import { readDocument } from '../cli/src/describe/config/document.js';
import { configSchema } from '../cli/src/describe/config/schema.js';
import { loadSetup } from '../cli/src/describe/config/setup.js';
import { ROOT, scratch } from './support/cli.js';

function saved(text, name = 'syncproof.yaml', dir = scratch()) {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}
const load = (text, flags = {}) => loadSetup({ config: saved(text), ...flags });
const V1 = join(ROOT, 'tests/formats/config-v1.yaml');

test('version 1 still opens', async () => {
  const { api, config } = await loadSetup({ config: V1 }, { data: false });
  expect(config).toEqual({
    version: 1,
    preset: 'github',
    api: { limit: { max: 50 } },
    data: join(ROOT, 'tests/formats/rows.csv'),
    id: 'number',
    command: ['python3', 'tap.py', '--config', '{dir}/config.json', '--name', 'two words'],
    output: {
      from: '{dir}/out.db#issues',
      columns: { 'user.login': 'user__login' },
      ignore: ['body'],
      tombstone: '_deleted_at',
      append: true,
    },
    env: { API_URL: '{url}' },
    files: { '{dir}/config.json': { api_url: '{url}', page_size: 50 }, '{dir}/note.txt': 'plain text' },
    setup: ['createdb', '{id}'],
    teardown: ['dropdb', '{id}'],
    scenarios: ['baseline', join(ROOT, 'tests/formats/scenarios/mine.yaml')],
    all: false,
    seed: 7,
    timeout: 90,
    patience: 2.5,
    maxRestarts: 3,
    jobs: 2,
    eventually: true,
    strict: true,
    deletes: 'warn',
    knownFailures: { 'hard-deletes': 'The API has no way to list them.' },
  });
  expect(resolveApi(api).profile).toMatchObject({ limit: { param: 'per_page', max: 50 }, fields: { id: 'number' } });
});

test('the docs name every key', () => {
  const docs = readFileSync(join(ROOT, 'docs/reference/config.md'), 'utf8');
  expect(Object.keys(configSchema.shape).filter((key) => !docs.includes(`\`${key}\``))).toEqual([]);
});

test('flags beat the config, whose data lies beside it', async () => {
  const dir = scratch();
  const config = saved('preset: stripe\napi: {path: /v1/charges}\ndata: a.csv\nid: a', 'c.yml', dir);
  saved('a,b\n1,2', 'a.csv', dir);
  expect(await loadSetup({ config, preset: 'stripe' })).toMatchObject({
    api: { preset: 'stripe', api: { path: '/v1/charges' }, id: 'a' },
    data: [{ a: 1, b: 2 }],
  });
  const { api, data } = await loadSetup({ config, preset: 'slack', id: 'c', data: saved('c\nx', 'b.csv') });
  expect([api, data]).toEqual([{ preset: 'slack', id: 'c' }, [{ c: 'x' }]]);
});

test.each([
  ['', {}],
  ['# nothing yet\nenv:\n', {}],
  ['\uFEFF{\r\n\t"output": "singer",\r\n\t"seed":1\r\n}', { output: { from: 'singer' }, seed: 1 }],
  ['command: [uv, -p, 3.10, 007, {url}, true]', { command: ['uv', '-p', '3.10', '007', '{url}', 'true'] }],
  ["command: C:\\py\\python.exe -d '|'", { command: ['C:\\py\\python.exe', '-d', '|'] }],
  ['env:\n  URL: {url}\n  PIN: 0123\n  ON: True', { env: { URL: '{url}', PIN: '0123', ON: 'True' } }],
  ['scenarios: baseline', { scenarios: ['baseline'] }],
])('%j means what its author meant', async (text, config) => {
  expect((await load(text)).config).toEqual(config);
});

test.each([
  ['comand: x', /syncproof.yaml: unknown key "comand". The keys here are: version, preset/],
  ['preset: shopfy', /syncproof.yaml: preset: .*"stripe".*but got "shopfy"/],
  ['api: {paging: {style: token}}', /syncproof.yaml: api: .*paging.style: .*"cursor".*but got "token"/s],
  ['deletes: no', /deletes: .*"fail"\|"warn", but got "no"/],
  ['timeout: 2m', /timeout: expected a number of seconds, but got "2m"/],
  ['version: 2\nfuture: 1', /^[^\n]*version: expected the number 1.*but got 2.$/],
  ['output: out.xml', /output: the format of "out.xml" is unknown/],
  ['output: {form: singer}', /output: .*"form"/],
  ['output: {append: 1}', /output: .*append \(true or false\)/],
  ['command: a > b', /command: the command runs without a shell, so ">" does not work/],
  ['command: TOKEN=1 a', /"TOKEN=" does not work/],
  ['command: []', /command: expected a program/],
  ['files: {config.json: x}', /files: "config.json" must hold \{dir\}/],
  ['knownFailures: [a]', /knownFailures: expected scenario: reason pairs/],
  ['seed: 1\noutput: {dir}/a.csv', /syncproof.yaml, line 2: .*Put quotes around/],
  ['files:\n  {dir}/a.json: x', /line 2: .*quotes around/],
  ['data: "C:\\data\\x.csv"', /line 1: .*single quotes/],
  ['seed: 1\nseed: 2', /line 2: the key "seed" is there twice/],
  ['env:\n\tA: b', /line 2: Tabs/],
  ['seed: 1\n---\nseed: 2', /line 2: a second document/],
  ['// mine\n{"seed": 1}', /line 1: .*A comment starts with #/],
  ['seed:\u00a01\njobs: 2', /line 1: .*no-break space/],
  ['- a', /expected object, but got \["a"\]/],
])('%j is refused', async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

describe('a document', () => {
  test('keeps long numbers and leading zeros, and follows aliases', async () => {
    expect(await readDocument(saved('a: &a {id: 9007199254740993, zip: 01234}\nb: {<<: *a, at: 0.40}'))).toEqual({
      a: { id: 9007199254740993n, zip: '01234' },
      b: { id: 9007199254740993n, zip: '01234', at: 0.4 },
    });
  });

  const laughs = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`);
  test.each([
    ['size', `#${'x'.repeat(1024 * 1024)}`, /the limit is 1 MiB/],
    ['nesting', '['.repeat(65) + ']'.repeat(65), /nested more than 64/],
    ['nesting, by far', '['.repeat(20_000) + ']'.repeat(20_000), /nested more than 64/],
    ['nesting, through itself', 'a: &a [*a]', /nested more than 64/],
    ['aliases, one an anchor', '- &a 1\n- *a\n'.repeat(1001), /aliases expand more than 1000 times/],
    ['aliases', ['a0: &a0 x', ...laughs].join('\n'), /aliases expand more than 1000 times/],
  ])('is refused past the limit of %s', async (_, text, message) => {
    await expect(readDocument(saved(text))).rejects.toThrow(message);
  });
});

test("a client's files get their placeholders, escaped where they are JSON", async () => {
  const dir = join(scratch(), process.platform === 'win32' ? 'a' : 'a"\\b');
  const context = commandContext({ url: 'http://127.0.0.1:9', dir, id: 'one', now: '' });
  const json = { to: ['{dir}/x'], '{id}': 9007199254740993n, other: '{kept}' };
  await writeClientFiles({ '{dir}/deep/c.json': json, '{dir}/c.ini': 'url={url}' }, context);
  const written = readFileSync(join(dir, 'deep/c.json'), 'utf8');
  expect(JSON.parse(written)).toMatchObject({ to: [`${dir}/x`], other: '{kept}' });
  expect(written).toContain('"one": 9007199254740993');
  expect(readFileSync(join(dir, 'c.ini'), 'utf8')).toBe('url=http://127.0.0.1:9');
});

describe('only our own errors come out', () => {
  const survives = (texts) => async () => {
    const dir = scratch();
    const property = fc.asyncProperty(texts, async (text) => {
      const result = await loadSetup({ config: saved(text, 'c.yaml', dir) }, { data: false }).catch((error) => error);
      if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
      else expect(resolveApi(result.api).profile.path).toMatch(/^\//);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  };
  const whole = readFileSync(V1, 'utf8');
  const unit = fc.constantFrom(...'{}[]:,-?#&*!|>"\'\\\n\t\0 a1', '!!set ', '<<: ', '.nan', '1e999', '__proto__', '~');
  const edits = fc.tuple(fc.nat(whole.length), fc.nat(20), fc.string({ unit, maxLength: 4 }));
  const key = fc.constantFrom(...Object.keys(configSchema.shape), ...Object.keys(resolveApi().profile), '__proto__');
  const values = fc.dictionary(key, fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue())), { maxKeys: 2 });

  test('of a damaged config', survives(edits.map(([at, n, text]) => whole.slice(0, at) + text + whole.slice(at + n))));
  test('of any values', survives(values.map((value) => JSON.stringify(value))));
  test('of any profile', survives(values.map((api) => JSON.stringify({ api }))));
});
