import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'cli/bin/syncproof.js');

/** Runs the built command line. It does not throw on a non-zero exit. */
export function syncproof(args: string[], options = {}) {
  return execa(process.execPath, [BIN, ...args], { reject: false, cwd: ROOT, env: { NO_COLOR: '1' }, ...options });
}

/** A folder that is removed when the current test ends. */
export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'syncproof-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
