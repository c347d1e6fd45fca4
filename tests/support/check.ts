import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch, syncproof } from './cli.js';

export const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

export const gallery = (name: string) => [process.execPath, join(ROOT, 'tests/gallery/run.js'), name];

const PRELUDE = `
import fs from 'node:fs';
import { spawn } from 'node:child_process';
const { SYNCPROOF_URL: url, SYNCPROOF_DIR: dir } = process.env;
const out = dir + '/records.jsonl';
const lines = (rows) => rows.map((row) => JSON.stringify(row) + '\\n').join('');
const page = async (cursor) => (await fetch(url + '/readings?limit=1000' + (cursor ? '&cursor=' + cursor : ''))).json();
const all = async (cursor) => { const it = await page(cursor); return it.has_more ? [...it.records, ...(await all(it.next))] : it.records; };
const hang = () => setInterval(() => {}, 1000);
`;

/** A client made of a few lines of JavaScript, with the helpers above. */
export function script(body: string) {
  const file = join(scratch(), 'client.mjs');
  writeFileSync(file, PRELUDE + body);
  return [process.execPath, file];
}

/** Runs `syncproof check` in a folder of its own, which starts with `files`. */
export async function check(flags: string[], command: string[], files = {}) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const args = ['check', '--json', 'report.json', ...flags, ...(command.length > 0 ? ['--', ...command] : [])];
  const { exitCode, stdout, stderr } = await syncproof(args, { cwd });
  const file = join(cwd, 'report.json');
  const scenarios = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).scenarios : [];
  return { exitCode, stdout, stderr, cwd, scenarios, first: scenarios[0] };
}

/** A killed process whose parent is gone stays listed until something reaps it. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
