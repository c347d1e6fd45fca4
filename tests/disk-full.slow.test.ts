import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, script } from './support/check.js';
import { ROOT } from './support/cli.js';

/** Appends each page and then saves its cursor. `write` is given the page's text. */
const appending = (write, before = '') =>
  script(`${before}
    const mark = dir + '/cursor';
    for (let cursor = fs.existsSync(mark) && fs.readFileSync(mark, 'utf8'), more = true; more; ) {
      const it = await (await fetch(url + '/readings?limit=100' + (cursor ? '&cursor=' + cursor : ''))).json();
      const text = lines(it.records);
      ${write}
      [cursor, more] = [it.next, it.has_more];
      fs.writeFileSync(mark, cursor);
    }`);
const APPEND = 'fs.appendFileSync(out, text);';
const MEND = 'if (fs.existsSync(out)) fs.truncateSync(out, fs.readFileSync(out).lastIndexOf(10) + 1);';
const resultOf = async (scenario, client) => (await check(['--scenario', scenario], client)).first;

describe.runIf(process.platform === 'linux')('a full disk', () => {
  test('costs rows where a failed write to an open file is swallowed, which a blocked output does not show', async () => {
    const client = appending('try { fs.appendFileSync(fd, text); } catch {}', "const fd = fs.openSync(out, 'a');");
    expect((await resultOf('publish-fails', client)).status).toBe('not-triggered');
    expect((await resultOf('disk-full', client)).findings).toMatchObject([
      { kind: 'missing', cause: 'served-not-kept', mistake: 'ignored-failed-write', run: 2 },
    ]);
  });

  test('reaches a file in a folder, and is ruled out where each page has a file of its own', async () => {
    const statusOf = async (write) => {
      const client = appending(write, "fs.mkdirSync(dir + '/out', { recursive: true });");
      return (await check(['--scenario', 'disk-full', '--output', '{dir}/out/'], client)).first.status;
    };
    const append = "fs.appendFileSync(dir + '/out/readings.jsonl', text);";
    expect(await statusOf(`try { ${append} } catch {}`)).toBe('fail');
    expect(await statusOf(append)).toBe('pass');
    const part = "fs.writeFileSync(dir + '/out/readings-' + process.hrtime.bigint() + '.jsonl', text);";
    expect(await statusOf(part)).toBe('not-triggered');
  });

  test('costs nothing where the client stops, and leaves no half line by default', async () => {
    expect(await resultOf('disk-full', appending(APPEND))).toMatchObject({ status: 'pass', restarts: 1 });
  });

  test('fails a client that swallows a failed commit to SQLite, and not one that stops', async () => {
    const source = readFileSync(join(ROOT, 'mutants/clients/tickets/sync.py'), 'utf8');
    const names = ['syncproof.yaml', 'tickets.jsonl'];
    const files = Object.fromEntries(names.map((it) => [it, readFileSync(join(ROOT, 'mutants/clients/tickets', it))]));
    const statusOf = async (text) =>
      (await check(['--scenario', 'disk-full'], [], { ...files, 'sync.py': text })).first.status;
    expect(await statusOf(source)).toBe('pass');
    expect(await statusOf(source.replace('db.commit()', 'try: db.commit()\n    except sqlite3.Error: break'))).toBe(
      'fail',
    );
  });

  test('fails a client of several streams that swallows a write too large for its buffer', async () => {
    const names = ['syncproof.yaml', 'sync.py', 'customers.jsonl', 'orders.jsonl', 'notes.jsonl'];
    const files = Object.fromEntries(names.map((it) => [it, readFileSync(join(ROOT, 'examples/shop', it), 'utf8')]));
    const resultWith = async (text) =>
      (await check(['--scenario', 'disk-full'], [], { ...files, 'sync.py': text })).first;
    const source = files['sync.py'].replace('"a", encoding', '"a", buffering=8192, encoding');
    expect((await resultWith(source)).status).toBe('pass');
    const swallowing = source.replace(/( +)(out\.write.*)/, '$1try: $2\n$1except OSError: pass');
    expect((await resultWith(swallowing)).findings).toMatchObject([
      { kind: 'missing', stream: 'customers', mistake: 'ignored-failed-write' },
    ]);
  });

  test('in the middle of a line breaks the output, unless the next start mends it', async () => {
    expect((await resultOf('write-cut-short', appending(APPEND))).findings).toMatchObject([
      { kind: 'torn', message: expect.stringContaining('could not finish a write') },
    ]);
    expect(await resultOf('write-cut-short', appending(APPEND, MEND))).toMatchObject({ status: 'pass', restarts: 1 });
  });
});

test('a tap that prints no SCHEMA is inconclusive', async () => {
  const tap = script(`
    if (process.argv.includes('--discover')) console.log(JSON.stringify({ streams: [{ stream: 'readings', tap_stream_id: 'readings', schema: {} }] }));
    else if (!process.argv.includes('--help'))
      process.stdout.write(lines((await all()).map((record) => ({ type: 'RECORD', stream: 'readings', record }))));`);
  const { exitCode, first } = await check(['--scenario', 'baseline', '--rows', '20', '--output', 'singer'], tap);
  expect([exitCode, first.reason]).toEqual([3, expect.stringContaining('no SCHEMA')]);
});
