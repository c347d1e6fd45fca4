// What the operating system can enforce on a client. On Linux a small launcher does it: see confine.py.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { PRELOADS } from '#wire/intercept/preloads.js';
import { realPath } from './files/paths.js';

const PROBE_TIMEOUT_MS = 30_000;
/** The system's own starts sooner than a version manager's stand-in on the PATH. */
const SYSTEM_PYTHON = '/usr/bin/python3';

export interface Kernel {
  /** Goes before the launcher's own words. */
  launcher: string[];
  holdsNetwork: boolean;
  /** The folders on which each client can get a layer of its own. */
  overlays: string[];
}

const NOTHING: Kernel = { launcher: [], holdsNetwork: false, overlays: [] };

/** Tries each means once. A machine may forbid either one, or have no Python. */
async function probe(folders: string[]): Promise<Kernel> {
  if (process.platform !== 'linux') return NOTHING;
  const python = process.env.SYNCPROOF_PYTHON ?? (existsSync(SYSTEM_PYTHON) ? SYSTEM_PYTHON : 'python3');
  const script = ['-I', '-S', '-W', 'ignore', fileURLToPath(new URL('confine.py', PRELOADS))];
  const words = [...script, 'probe', realPath(tmpdir()), ...folders];
  const probing = promisify(execFile)(python, words, { timeout: PROBE_TIMEOUT_MS });
  const [interpreter, ...found] = (await probing.catch(() => undefined))?.stdout.split('\0') ?? [];
  if (!interpreter) return NOTHING;
  const overlays = folders.filter((folder) => found.includes(folder));
  return { launcher: [interpreter, ...script], holdsNetwork: found.includes('network'), overlays };
}

let ahead: { folders: string[]; kernel: Promise<Kernel> } | undefined;

/** Starts the probe of the usual folders, so that it runs while a command is still being loaded. */
export function probeAhead(): void {
  const folders = [...new Set([realPath('.'), realPath(homedir())])];
  ahead = { folders, kernel: probe(folders) };
}

export async function probeKernel(folders: string[]): Promise<Kernel> {
  const kernel = await (ahead && folders.every((it) => ahead?.folders.includes(it)) ? ahead.kernel : probe(folders));
  return { ...kernel, overlays: folders.filter((it) => kernel.overlays.includes(it)) };
}
