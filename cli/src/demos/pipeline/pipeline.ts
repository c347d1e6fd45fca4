import type { Row } from '#shared';
import { inOrder, type Task } from './graph.js';
import { consumption, dedupe, has, type Output, type STAGES, screen, serving, summary } from './stages.js';

export type Outputs = Record<(typeof STAGES)[number]['name'], Output>;

function monthBefore(period: string): string {
  const [year = 0, month = 0] = period.split('-').map(Number);
  return month > 1 ? `${year}-${String(month - 1).padStart(2, '0')}` : `${year - 1}-12`;
}

/** Turns readings into each region's mean consumption, one period at a time. An instance runs once. */
export class Pipeline {
  readonly tasks: Task[];
  private readonly periods: string[];
  /** What each task gave, by its name. */
  private readonly made = new Map<string, Row[]>();
  private readonly outputs: Outputs = {
    screen: { rows: [], dropped: 0 },
    dedupe: { rows: [], dropped: 0 },
    consumption: { rows: [], dropped: 0 },
    summary: { rows: [], dropped: 0 },
    serving: { rows: [], dropped: 0 },
  };

  constructor(private readonly rows: Row[]) {
    this.periods = [...new Set(rows.filter((row) => has(row, 'period')).map(({ period }) => String(period)))].sort();
    this.tasks = this.periods.flatMap((period) => this.tasksOf(period));
  }

  run(): Outputs {
    const tasks = inOrder(this.tasks);
    // No task takes a row that has no period, and the screen must still count it.
    this.add('screen', screen(this.rows.filter((row) => !has(row, 'period'))));
    for (const task of tasks) task.run();
    this.add('serving', serving(this.outputs.summary.rows));
    return this.outputs;
  }

  private tasksOf(period: string): Task[] {
    const task = (step: string, needs: string[], work: (...inputs: Row[][]) => Row[]): Task => {
      const name = `${step} ${period}`;
      return { name, needs, run: () => this.made.set(name, work(...needs.map((need) => this.made.get(need) ?? []))) };
    };
    const screened = [period, monthBefore(period)]
      .filter((it) => this.periods.includes(it))
      .map((it) => `screen ${it}`);
    return [
      task('ingest', [], () => this.rows.filter((row) => String(row.period) === period)),
      task('screen', [`ingest ${period}`], (rows) => this.add('dedupe', dedupe(this.add('screen', screen(rows))))),
      task('consumption', screened, (rows, before = []) =>
        period === this.periods[0] ? [] : this.add('consumption', consumption(rows, before)),
      ),
      task('summary', [`consumption ${period}`], (rows) => this.add('summary', summary(rows))),
    ];
  }

  private add(stage: keyof Outputs, { rows, dropped }: Output): Row[] {
    this.outputs[stage].rows.push(...rows);
    this.outputs[stage].dropped += dropped;
    return rows;
  }
}
