import { startServer } from 'syncproof/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { check, script } from './support/check.js';
import { scratch, syncproof } from './support/cli.js';

const files = { 'kill.yaml': 'name: kill\nruns:\n  - writes: [{insert: 10}]\n    faults: [{fault: kill, afterMs: 1}]' };
const judged = async (body, ...flags) =>
  (await check(['--scenario', 'kill.yaml', ...flags], script(body), files)).first;
const LOST = { status: 'fail', findings: [{ kind: 'missing', count: 10 }] };

describe('a kill follows what the client saves', () => {
  const twoSteps = (first, second) => `
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    const bookmark = dir + '/bookmark';
    const { records, next } = await page(fs.existsSync(bookmark) && fs.readFileSync(bookmark, 'utf8'));
    const replace = (file, text) => { fs.writeFileSync(file + '.tmp', text); fs.renameSync(file + '.tmp', file); };
    const steps = { save: () => replace(bookmark, next), load: () => replace(out, lines(records)) };
    if (records.length > 0) { await pause(1100); steps.${first}(); await pause(900); steps.${second}(); }`;

  test('however long after its last answer that comes', async () => {
    expect(await Promise.all([judged(twoSteps('save', 'load')), judged(twoSteps('load', 'save'))])).toMatchObject([
      { status: 'fail', findings: [{ kind: 'missing', count: 10, mistake: 'marker-ahead-of-rows' }] },
      { status: 'pass' },
    ]);
  });

  test.runIf(process.platform === 'linux')('but never cuts one write in two', async () => {
    const body = `
      const text = lines(await all());
      if (!fs.existsSync(out)) fs.writeFileSync(out, text.replace('}', ' '.repeat(60_000_000) + '}'));
      fs.appendFileSync(out, text);`;
    const slowKill = { 'kill.yaml': files['kill.yaml'].replace('afterMs: 1}', 'afterMs: 5000}') };
    const { first } = await check(['--scenario', 'kill.yaml'], script(body), slowKill);
    expect(first).toMatchObject({ status: 'pass', restarts: expect.any(Number) });
  });

  test('in a sweep too', async () => {
    const server = await startServer({ rows: 10 });
    onTestFinished(() => server.close());
    const flags = ['--upstream', server.url, '--fault', 'kill-after-answer'];
    // Most of its time comes before the bookmark, so a kill halfway is too early.
    const client = script(twoSteps('save', 'load'));
    const { exitCode, stdout } = await syncproof(['sweep', ...flags, '--', ...client], { cwd: scratch() });
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('before the bookmark that points past them')]);
  });

  const tap = (order) => `
    const { cursor } = JSON.parse(fs.readFileSync(process.argv[3], 'utf8'));
    const { records, next } = await page(cursor);
    await new Promise((done) => setTimeout(done, 300));
    const rows = records.map((record) => ({ type: 'RECORD', stream: 'readings', record }));
    const state = [{ type: 'STATE', value: { cursor: next } }];
    process.stdout.write(lines([{ type: 'SCHEMA', stream: 'readings', schema: {}, key_properties: ['id'] }]));
    process.stdout.write(lines(${order}));`;
  const judgedTap = async (order) =>
    (
      await check(
        ['--scenario', 'kill.yaml', '--output', 'singer'],
        [...script(tap(order)), '--state', '{state}'],
        files,
      )
    ).first;

  test("and a tap's state, even where its records follow in the same write", async () => {
    expect(await Promise.all([judgedTap('[...state, ...rows]'), judgedTap('[...rows, ...state]')])).toMatchObject([
      LOST,
      { status: 'pass' },
    ]);
  });
});

test('a tap that prints without end is refused, with the limit', async () => {
  const body = `
    const { records } = await page();
    const text = lines(Array(1000).fill({ type: 'RECORD', stream: 'readings', record: { id: records[0].id } }));
    for (;;) await new Promise((done) => process.stdout.write(text, done));`;
  const { exitCode, stderr } = await check(
    ['--scenario', 'baseline', '--rows', '12', '--output', 'singer'],
    script(body),
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/over the limit of 100,\d{3} lines/)]);
});
