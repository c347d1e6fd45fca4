import { closeSync, existsSync, mkdtempSync, openSync, readSync, realpathSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { statOf } from '#harness/process/files/paths.js';
import { fileError, InputError } from '#shared';

/** These flags mean the same in every command. */
const WRITTEN = ['json', 'junit', 'html', 'out', 'record'];
const READ = ['config', 'data', 'scenario', 'recording', 'replay', 'expect', 'from', 'output'];
const SNIFFED_BYTES = 4096;

/** A path, and what gave it: a flag, or words for a message. */
export type NamedPath = [name: string, path: string];

function pathsIn(flags: object, names: string[]): NamedPath[] {
  return Object.entries(flags)
    .filter(([name]) => names.includes(name))
    .flatMap(([name, value]) => [value].flat().map((path): NamedPath => [`--${name}`, path]))
    .filter(([, path]) => typeof path === 'string');
}

/** The same for each spelling of a file, links included. A device, such as /dev/stdout, has none: it loses nothing. */
function identity(path: string): string | undefined {
  const stats = statOf(path);
  if (stats) return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  const folder = dirname(resolve(path));
  return join(existsSync(folder) ? realpathSync(folder) : folder, basename(path));
}

/** Permissions do not tell of a read-only disk, so something is made there and removed. */
function checkWritable([flag, path]: NamedPath): void {
  if (path === '') throw new InputError('bad-path', `${flag} needs a file name.`);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() || /[/\\]$/.test(path)) throw { code: 'EISDIR' };
    if (stats && !stats.isFile()) return;
    let folder = dirname(stats ? realpathSync(path) : resolve(path));
    while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
    rmdirSync(mkdtempSync(join(folder, '.syncproof-')));
  } catch (cause) {
    throw fileError('write', path, cause);
  }
}

/** Refuses a command that would write over a file that it reads, or write two things to one file. */
export function refuseOverwrites(flags: object, moreRead: NamedPath[]): void {
  const written = pathsIn(flags, WRITTEN);
  const read = [...pathsIn(flags, READ), ...moreRead].filter(([name, path]) => name === '--output' || existsSync(path));
  for (const [index, [flag, path]] of written.entries()) {
    const file = identity(path);
    const [other] = [...read, ...written.slice(0, index)].find(([, it]) => file && identity(it) === file) ?? [];
    if (!other) continue;
    throw new InputError(
      'same-file',
      `${other} and ${flag} both name ${path}, which would be lost. Give ${flag} another file.`,
    );
  }
}

/** A run may take minutes, or cost calls to a real API, so a wrong path shows before it starts. */
export function checkPaths(flags: object, clientCommand: string[]): void {
  for (const written of pathsIn(flags, WRITTEN)) checkWritable(written);
  refuseOverwrites(
    flags,
    clientCommand.map((word): NamedPath => ['The command', word.replace(/^[\w-]+=/, '')]),
  );
}

/** A recording replaces only a recording, which may be damaged, or an empty file. */
export function refuseOtherFile(flag: string, path: string | undefined): void {
  const stats = path === undefined ? undefined : statOf(path);
  if (path === undefined || !stats?.isFile() || stats.size === 0) return;
  const fd = openSync(path, 'r');
  // A formatter that sorts keys puts the name of the format after the exchanges.
  const ends = [0, Math.max(0, stats.size - SNIFFED_BYTES)].map((position) => {
    const bytes = Buffer.alloc(SNIFFED_BYTES);
    return bytes.toString('utf8', 0, readSync(fd, bytes, { position }));
  });
  closeSync(fd);
  if (ends.some((text) => /"format"\s*:\s*"syncproof-recording"/.test(text))) return;
  const problem = `${path} is not a syncproof recording, and ${flag} would replace it with one.`;
  throw new InputError('other-file', `${problem} Give ${flag} another file, or remove this one first.`);
}
