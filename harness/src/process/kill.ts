// Ends a command, with all that it has started.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orUndefined } from '#shared';

const MOST_STOPPING_MS = 1000;

/** The commands that have not ended yet, by the pid that leads each. */
export const running = new Set<number>();
process.on('exit', () => {
  for (const pid of running) killTree(pid);
});

export function killTree(pid: number): void {
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group is already gone, or the command shares the terminal's group and has none of its own.
    if (running.has(pid)) orUndefined(() => process.kill(pid, 'SIGKILL'));
  }
}

/** The processes or threads in a folder of /proc. Their names may hold anything, so the fields are counted from after those. */
function tasksIn(folder: string): { id: string; state?: string; group: number }[] {
  const ids = (orUndefined(() => readdirSync(folder)) ?? []).filter((name) => /^\d+$/.test(name));
  return ids.map((id) => {
    const stat = orUndefined(() => readFileSync(`${folder}/${id}/stat`, 'latin1')) ?? '';
    const [state, , group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { id, state, group: Number(group) };
  });
}

/**
 * Linux cuts a `write` short for SIGKILL, so luck would decide whether a client that writes whole lines passes. It lets
 * one finish for SIGSTOP. The client runs no more code of its own from the moment of this call.
 */
export async function killBetweenWrites(pid: number): Promise<void> {
  if (process.platform !== 'linux' || !orUndefined(() => process.kill(-pid, 'SIGSTOP'))) return killTree(pid);
  const members = tasksIn('/proc').filter(({ group }) => group === pid);
  const isBusy = ({ id }: { id: string }): boolean =>
    tasksIn(`/proc/${id}/task`).some(({ state }) => state === 'R' || state === 'D');
  const until = performance.now() + MOST_STOPPING_MS;
  while (members.some(isBusy) && performance.now() < until) await sleep(1);
  killTree(pid);
}
