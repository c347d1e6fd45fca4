import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Connector } from '#harness/process/connector.js';
import { PrivateFiles } from '#harness/process/files/private-files.js';
import { openWorkspace } from '#harness/process/workspace.js';
import { BIN, scratch, syncproof } from './support/cli.js';

const TARGET = { url: 'http://127.0.0.1:1', now: () => '2026-01-01T00:00:00Z' };
const PRELUDE = `
  const fs = require('node:fs');
  const args = process.argv.slice(2);
  const path = (flag) => args[args.indexOf(flag) + 1];
  const file = (flag) => (args.includes(flag) ? JSON.parse(fs.readFileSync(path(flag), 'utf8')) : null);
  const emit = (message) => console.log(JSON.stringify(message));`;

/** A connector whose script has the helpers above, and a config of the user's. */
function project(script, config = {}) {
  const dir = scratch();
  const files = { script: join(dir, 'connector.cjs'), config: join(dir, 'config.json') };
  writeFileSync(files.script, `${PRELUDE}\n${script}`);
  writeFileSync(files.config, JSON.stringify(config));
  return { dir, ...files, program: [process.execPath, files.script] };
}

/** Runs the connector `times` times in one folder, and gives the rows of each stream. */
async function sync(settings, { times = 1, live = false } = {}) {
  // A live run is one of `record`, which works on the user's own files.
  const files = live ? undefined : await PrivateFiles.open({ ...settings, outputs: [], kept: [], startsClean: false });
  onTestFinished(() => files?.close());
  const connector = new Connector(settings, files);
  await connector.discover(TARGET);
  const workspace = await openWorkspace('test', undefined);
  onTestFinished(() => workspace.close());
  const instance = await connector.open(TARGET, { dir: workspace.dir, id: 'one' });
  for (let i = 0; i < times; i++) expect(await instance.attempt()).toMatchObject({ code: 0 });
  const streams = [...(await instance.read())].map(([name, { rows }]) => [name, rows]);
  await instance.close();
  return Object.fromEntries(streams);
}

describe('a Singer tap', () => {
  const stream = (name, metadata) => ({ tap_stream_id: name, stream: name, metadata: [{ breadcrumb: [], metadata }] });
  const catalog = {
    streams: [
      stream('orders', { 'valid-replication-keys': ['modified'] }),
      stream('notes', { 'parent-tap-stream-id': 'orders' }),
      stream('users', {}),
    ],
  };
  const tap = (flag, discover = `emit(${JSON.stringify(catalog)})`) => `
    if (args.includes('--help')) console.log('usage: tap --config C [${flag} K]');
    else if (args.includes('--discover')) { ${discover} }
    else {
      const roots = (file('${flag}')?.streams ?? []).map((it) => [it.stream, it.metadata[0].metadata]);
      const record = { state: file('--state'), selected: Object.fromEntries(roots.filter(([, it]) => it.selected)) };
      emit({ type: 'RECORD', stream: 'notes', record: { ...record, folder: fs.readdirSync(process.env.SYNCPROOF_DIR) } });
      emit({ type: 'STATE', value: { n: (record.state?.n ?? 0) + 1 } });
    }`;
  const output = { from: 'singer' };

  test.each(['--catalog', '--properties'])('gets its catalog by %s, and then its state', async (flag) => {
    const { program, config } = project(tap(flag));
    const { notes } = await sync({ command: [...program, '--config', config], output }, { times: 2 });
    expect(notes.map(({ state }) => state)).toEqual([null, { n: 1 }]);
    expect(notes[0].selected).toMatchObject({
      orders: { 'replication-method': 'INCREMENTAL', 'replication-key': 'modified' },
      notes: {},
      users: { 'replication-method': 'FULL_TABLE' },
    });
  });

  test('--stream selects a stream and its parent, and refuses an unknown one', async () => {
    const { program, config } = project(tap('--catalog'));
    const command = [...program, `--config=${config}`];
    expect(Object.keys((await sync({ command, output, select: ['notes'] })).notes[0].selected)).toEqual([
      'orders',
      'notes',
    ]);
    await expect(sync({ command, output, select: ['note'] })).rejects.toThrow(
      /no stream "note". It has: orders, notes/,
    );
  });

  test.each([
    ['an output that names a stream', { output: { from: 'singer:notes' } }],
    ['a config that describes a stream', { output, streams: [{ name: 'notes', id: [] }] }],
  ])('%s selects only it and its parent', async (_, settings) => {
    const { program, config } = project(tap('--catalog'));
    const { notes } = await sync({ command: [...program, `--config=${config}`], ...settings });
    expect(Object.keys(notes[0].selected)).toEqual(['orders', 'notes']);
  });

  test.each([
    ['its own state', ['--config', 'ENV', '--state', '{state}'], [{}, { n: 1 }]],
    ['no config', [], [null, null]],
  ])('with %s runs as it is given', async (_, args, states) => {
    const { notes } = await sync({ command: [...project(tap('--catalog')).program, ...args], output }, { times: 2 });
    expect(notes).toEqual(states.map((state) => ({ state, selected: {}, folder: [] })));
  });

  test('that gives no catalog runs as it is given, from a fresh folder', async () => {
    const note = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => note.mockRestore());
    const { program, config } = project(
      tap('--catalog', "fs.writeFileSync(process.env.SYNCPROOF_DIR + '/marker', '')"),
    );
    const { notes } = await sync({ command: [...program, '--config', config], output }, { times: 2 });
    expect(notes[1]).toEqual({ state: null, selected: {}, folder: [] });
    expect(note).toHaveBeenCalledWith(expect.stringContaining('printed no catalog'));
  });
});

describe('an Airbyte source', () => {
  const streams = [
    { name: 'orders', supported_sync_modes: ['full_refresh', 'incremental'], source_defined_cursor: true },
    { name: 'users', supported_sync_modes: ['full_refresh'] },
  ];
  const source = `
    if (args[0] === 'discover') emit({ type: 'CATALOG', catalog: { streams: ${JSON.stringify(streams)} } });
    else for (const { stream: { name }, sync_mode } of file('--catalog').streams) {
      emit({ type: 'RECORD', record: { stream: name, data: { sync_mode, config: file('--config'), state: file('--state')?.length } } });
      emit({ type: 'STATE', state: { type: 'STREAM', stream: { stream_descriptor: { name }, stream_state: {} } } });
      emit({ type: 'CONTROL', control: { type: 'CONNECTOR_CONFIG', connectorConfig: { config: { token: 'new' } } } });
    }`;
  const output = { from: 'airbyte' };

  test.each([[[]], [['read']]])(
    'is asked for its catalog, and gets its state and the config that it saved (%j)',
    async (verb) => {
      const { program, config } = project(source, { token: 'old' });
      expect(await sync({ command: [...program, ...verb, '--config', config], output }, { times: 2 })).toEqual({
        orders: [
          { sync_mode: 'incremental', config: { token: 'old' } },
          { sync_mode: 'incremental', config: { token: 'new' }, state: 1 },
        ],
        users: [{ sync_mode: 'full_refresh', config: { token: 'new' }, state: 1 }],
      });
      expect(readFileSync(config, 'utf8')).toBe('{"token":"old"}');
    },
  );

  test('needs no config, and in a live run saves to the one that it has', async () => {
    const { program, config } = project(source, { token: 'old' });
    expect(await sync({ command: program, output, select: ['users'] })).toEqual({
      users: [{ sync_mode: 'full_refresh', config: {} }],
    });
    await sync({ command: [...program, '--config', config], output }, { live: true });
    expect(JSON.parse(readFileSync(config, 'utf8'))).toEqual({ token: 'new' });
  });

  test('that fails its discovery is an error, in its own words', async () => {
    const { program } = project(
      "emit({ type: 'TRACE', trace: { error: { message: 'Bad key' } } }); process.exitCode = 1",
    );
    await expect(sync({ command: program, output })).rejects.toThrow(
      /"discover", the Airbyte source exited 1.\nBad key/,
    );
  });
});

describe("the user's own things", () => {
  const rotating = `
    const config = file('--config');
    fs.appendFileSync(process.env.SYNCPROOF_DIR + '/records.jsonl', JSON.stringify({ ...config, dlt: process.env.DLT_DATA_DIR.startsWith(process.env.SYNCPROOF_DIR) }) + '\\n');
    fs.writeFileSync(path('--config'), JSON.stringify({ ...config, auth: { refresh_token: config.auth.refresh_token + 1 } }));`;

  test.each([
    [false, '{url}/v1', 1],
    [true, '{url}/v1', 3],
    [true, 'https://api.test', 3],
  ])('live: %s, with the URL %s, leaves the token at %i', async (live, url, token) => {
    const { program, config } = project(rotating, { url, auth: { refresh_token: 1 } });
    const { records } = await sync({ command: [...program, '--config', config], output: {} }, { times: 2, live });
    expect(records[1]).toEqual({ url: url.replace('{url}', TARGET.url), auth: { refresh_token: 2 }, dlt: true });
    expect(JSON.parse(readFileSync(config, 'utf8'))).toEqual({ url, auth: { refresh_token: token } });
  });

  test('when syncproof is killed, its clients end and its folders go', async () => {
    const { dir, program } = project('fs.writeFileSync(args[0], String(process.pid)); setInterval(() => {}, 1000)');
    const [pidFile, TMPDIR] = [join(dir, 'pid'), scratch()];
    const args = [BIN, 'check', '--scenario', 'baseline', '--', ...program, pidFile];
    const check = execa(process.execPath, args, { env: { TMPDIR }, reject: false });
    await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'), { timeout: 30_000 }).toBeTruthy();
    check.kill('SIGKILL');
    await expect.poll(() => readdirSync(TMPDIR), { timeout: 30_000 }).toEqual([]);
    const { stdout } = await execa('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8')], { reject: false });
    expect(stdout).toMatch(/^(Z|$)/);
  });
});

test("check and replay keep a tap's discovery apart from its sync", async () => {
  const { dir, program, config } = project(
    `(async () => {
      if (args.includes('--help')) return;
      const { records } = await (await fetch(file('--config').url + '/readings')).json();
      if (args.includes('--discover')) return emit({ streams: [{ stream: 'readings' }] });
      emit({ type: 'SCHEMA', stream: 'readings', schema: {}, key_properties: ['id'] });
      for (const record of records) emit({ type: 'RECORD', stream: file('--catalog').streams[0].stream, record });
    })()`,
    { url: '{url}' },
  );
  const tap = ['--output', 'singer', '--', ...program, '--config', config];
  const report = join(dir, 'report.json');
  await syncproof(['check', '--scenario', 'baseline', '--rows', '12', '--json', report, ...tap]);
  expect(JSON.parse(readFileSync(report, 'utf8')).scenarios).toMatchObject([{ status: 'pass', requests: 1 }]);

  const [recording, rows] = [join(dir, 'nock.json'), join(dir, 'rows.jsonl')];
  const call = {
    scope: 'http://api.test',
    method: 'GET',
    path: '/readings',
    status: 200,
    response: { records: [{ id: 1 }] },
  };
  writeFileSync(recording, JSON.stringify([call, call]));
  writeFileSync(rows, '{"id":1}\n');
  expect(await syncproof(['replay', recording, '--fail-unused', '--expect', rows, ...tap])).toMatchObject({
    exitCode: 0,
  });
});
