import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { badOutput, outputIn } from './support/output.js';

describe('Singer', () => {
  const record = (id, stream = 'orders') => `{"type":"RECORD","stream":"${stream}","record":{"id":${id}}}\n`;
  const state = (at) => `{"type":"STATE","value":{"at":${at}}}\n`;
  const ids = async (output) => (await output.read()).rows.map(({ id }) => id);

  async function attempt(output, text, killed = false) {
    await output.beforeAttempt();
    for (const byte of Buffer.from(text)) output.onStdout(Buffer.of(byte));
    await output.afterAttempt(killed);
  }

  test('records add up, and the last whole state is handed on', async () => {
    const { output, context } = outputIn({ from: 'singer' });
    const saved = () => readFileSync(context.stateFile, 'utf8').trim();
    await output.beforeAttempt();
    expect([saved(), await ids(output)]).toEqual(['{}', []]);
    const others = '{"type":"SCHEMA","stream":"unused"}\n{"type":"ACTIVATE_VERSION"}\n';
    await attempt(output, others + record('"é"') + state(1) + state('9007199254740993') + state(3).slice(0, -3), true);
    expect(saved()).toBe('{"at":9007199254740993}');
    await attempt(output, record(2) + record(3).trim(), true);
    await attempt(output, record(2).trim());
    expect(saved()).toBe('{"at":9007199254740993}');
    expect(await ids(output)).toEqual(['é', 2, 3, 2]);
    expect((await output.read()).kind).toBe('log');
  });

  test('one stream is chosen', async () => {
    const { output } = outputIn({ from: 'singer:users' });
    await attempt(output, `${record(1) + record(2, 'users')}{"type":"RECORD","stream":"logs","record":{}}\n`);
    expect(await ids(output)).toEqual([2]);
  });

  test.each([
    ['singer', record(1) + record(2, 'users'), /several streams.*singer:STREAM.*orders, users/],
    ['singer:order', record(1), /no stream "order".*The streams are: orders/],
    ['singer', `${record(1)}INFO done\n`, /start 1, line 2: not valid JSON/],
    ['singer', record(1).slice(0, -5), /line 1: not valid JSON/],
    ['singer', '{"id":1}\n', /expected a Singer message/],
    ['singer', '{"type":"RECORD","stream":"a"}\n', /expected a RECORD with a "record"/],
    ['singer', state(1) + record(null), /start 1, line 2: "id" is empty/],
  ])('%s with %j is an error', async (from, text, message) => {
    const { output } = outputIn({ from });
    await attempt(output, text);
    await expect(output.read()).rejects.toEqual(badOutput(message));
  });

  test('endless output is bounded, and reported when the rows are read', async () => {
    const { output } = outputIn({ from: 'singer' });
    const chunk = Buffer.alloc(1024 * 1024);
    for (let i = 0; i < 5000; i++) output.onStdout(chunk);
    await output.afterAttempt(true);
    await expect(output.read()).rejects.toEqual(badOutput(/over the limit of 256 MiB/));
  });
});

describe('a dump command', () => {
  function dump(script) {
    const { output, dir } = outputIn({ from: `dump:"${process.execPath}" {dir}/dump.cjs 'from t_{id}'` });
    writeFileSync(join(dir, 'dump.cjs'), script);
    return output.read();
  }
  const failing = (stderr) => dump(`console.error(${JSON.stringify(stderr)}); process.exitCode = 1`);

  test.each([
    ['{"id":1}\n{"id":2}', [{ id: 1 }, { id: 2 }]],
    ['[{"id":1},\n{"id":2}]', [{ id: 1 }, { id: 2 }]],
    ['id,a\n1,', [{ id: '1', a: null }]],
    ['id|a\n1|x', [{ id: '1', a: 'x' }]],
    ['id,a', []],
    ['null', []],
    ['[{]', []],
    ['', []],
  ])('prints %j', async (text, rows) => {
    expect(await dump(`console.log(${JSON.stringify(text)})`)).toEqual({ rows, kind: 'snapshot', untyped: true });
  });

  test('gets each argument whole, with its placeholders expanded', async () => {
    expect((await dump('console.log(JSON.stringify({ id: process.argv[2] }))')).rows).toEqual([{ id: 'from t_one' }]);
  });

  test.each([
    'Error: in prepare, no such table: records',
    'ERROR:  relation "user records" does not exist',
    'Catalog Error: Table with name records does not exist!',
    'IO Error: Cannot open database "a.duckdb" in read-only mode: database does not exist',
    "ERROR 1146 (42S02): Table 'shop.records' doesn't exist",
  ])('%s means no rows', async (stderr) => {
    expect((await failing(stderr)).rows).toEqual([]);
  });

  test.each([
    'connection refused',
    'ERROR:  column "nme" does not exist',
    'FATAL:  role "ann" does not exist',
    'FATAL:  database "shop" does not exist',
    'Catalog Error: Scalar Function with name to_jsn does not exist!',
  ])('%s is an error', async (stderr) => {
    await expect(failing(stderr)).rejects.toEqual(badOutput(`ended with 1.\n${stderr}`));
  });

  test('that cannot start is an error', async () => {
    const { output } = outputIn({ from: 'dump:no-such-dump-program' });
    await expect(output.read()).rejects.toEqual(badOutput(/no such program/));
  });
});
