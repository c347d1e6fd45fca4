import { SyncproofError } from '#shared';

export interface Task {
  name: string;
  /** The tasks that must have run first. */
  needs: string[];
  run(): void;
}

/** Puts each task after all that it needs. A cycle or an unknown task is refused before any has run. */
export function inOrder(tasks: Task[]): Task[] {
  const byName = new Map(tasks.map((task) => [task.name, task]));
  const ordered = new Set<Task>();
  const visit = (name: string, waiting: string[]): void => {
    const task = byName.get(name);
    if (!task) throw new SyncproofError('unknown-task', `"${waiting.at(-1)}" needs "${name}", which is not a task.`);
    if (ordered.has(task)) return;
    if (waiting.includes(name)) {
      const cycle = [name, ...waiting.slice(waiting.indexOf(name)).reverse()];
      throw new SyncproofError('task-cycle', `The tasks form a cycle: ${cycle.join(' → ')}.`);
    }
    for (const need of task.needs) visit(need, [...waiting, name]);
    ordered.add(task);
  };
  for (const { name } of tasks) visit(name, []);
  return [...ordered];
}
