import { spawnSync } from 'node:child_process';
import { statOf } from './files/paths.js';

/** Node cannot set the limits of a process that runs. */
const LIMIT_GROUP = `
import os, resource, sys
group, size = map(int, sys.argv[1:])
for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
    try:
        if os.getpgid(pid) == group:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, size))
    except ProcessLookupError:
        pass`;

/** Python before 3.12.8 does not notice a write of its cache that was cut short, and would leave a library broken. */
export const FULL_DISK_ENV = { PYTHONDONTWRITEBYTECODE: '1' };

/** Keeps the processes of a group from making any file larger than the smallest of `outputs` that has rows, plus `room` bytes. */
export function fillDisk(python: string, group: number, outputs: string[], room: number): void {
  if (outputs.length === 0) return;
  const sizes = outputs.flatMap((file) => statOf(file)?.size || []);
  const size = (sizes.length > 0 ? Math.min(...sizes) : 0) + room;
  const { status, stderr } = spawnSync(python, ['-I', '-S', '-c', LIMIT_GROUP, String(group), String(size)]);
  if (status !== 0) throw new Error(`The size of the client's files could not be limited. ${stderr}`);
}
