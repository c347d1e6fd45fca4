import type { StreamRows } from '../../output/streams.js';
import type { Tables } from '../../run/client.js';
import { contentOf } from './content.js';
import type { DifferenceKind, Expected, WrongRow } from './expected.js';
import { ReferenceRows } from './reference-rows.js';
import { sharedIds } from './table.js';
import { reconcile } from './volatile.js';

export interface RowRules {
  /** The field that identifies a row where the output does not say. Default: `id`. */
  id?: string;
  /** What is not compared: a field, `stream.field`, or a whole stream. */
  ignore?: string[];
  /** With `warn`, a row that outlives its delete is only a warning. */
  deletes?: 'fail' | 'warn';
}

/** The rows of one stream that are wrong in one way. */
export interface Difference {
  stream: string;
  kind: DifferenceKind;
  isError: boolean;
  rows: WrongRow[];
  /** How many rows of this stream the reference holds. */
  of: number;
  skipped: Set<string>;
}

export const hasError = (differences: Difference[]): boolean => differences.some(({ isError }) => isError);

const NO_ROWS: StreamRows = { rows: [], kind: 'snapshot', keys: [] };

/** What a client holds when nothing goes wrong. */
export class Baseline {
  private readonly streams = new Map<string, Expected>();

  constructor(
    first: Tables,
    private readonly rules: RowRules,
  ) {
    for (const name of this.namesIn(first)) this.streams.set(name, this.expect(name, first.get(name) ?? NO_ROWS));
  }

  get size(): number {
    return [...this.streams.values()].reduce((sum, { rows }) => sum + rows.length, 0);
  }

  /** Whether no row has a field left to compare. */
  get isBlind(): boolean {
    return [...this.streams.values()].every(({ table }) => [...table.rows.keys()].every((identity) => !identity));
  }

  /** The fields that differ between fault-free attempts. */
  get volatile(): string[] {
    const fields = [...this.streams].flatMap(([name, { layout }]) =>
      [...layout.skipped].filter((path) => !this.ignoredIn(name).has(path)),
    );
    return [...new Set(fields)].sort();
  }

  /** The streams in which different rows share an id, and no schema says that the last one counts. */
  get shadowing(): string[] {
    return [...this.streams].flatMap(([name, { layout }]) => (layout.shared?.size ? name : []));
  }

  /** Takes in another fault-free output. False where it holds other rows, and not just other load times or the like. */
  learn(again: Tables): boolean {
    const learnt = this.namesIn(again).map((name) => ({
      name,
      expected: reconcile(this.expectedOf(name), again.get(name)),
    }));
    for (const { name, expected } of learnt) if (expected) this.streams.set(name, expected);
    return learnt.every(({ expected }) => expected !== undefined);
  }

  /** A baseline of newer rows, which leaves out the same fields. */
  renewed(output: Tables): Baseline {
    const renewed = new Baseline(output, this.rules);
    for (const [name, { layout, rows }] of this.streams) {
      if (rows.length > 0) renewed.streams.set(name, new ReferenceRows(output.get(name) ?? NO_ROWS, layout));
    }
    return renewed;
  }

  compare(output: Tables): Difference[] {
    return this.namesIn(output).flatMap((stream) => {
      const expected = this.expectedOf(stream);
      const of = expected.rows.length;
      const wrong = expected.compare(output.get(stream));
      // A client's own log of runs or errors has a row or none in the reference, and rightly grows after a fault.
      const isOwnLog = of <= 1 && this.size > of && wrong.missing.length === 0;
      const warns = { duplicated: true, undeleted: this.rules.deletes === 'warn', unexpected: isOwnLog };
      return (Object.entries(wrong) as [DifferenceKind, WrongRow[]][])
        .filter(([, rows]) => rows.length > 0)
        .map(([kind, rows]) => {
          const isError = !warns[kind as keyof typeof warns];
          return { stream, kind, isError, rows, of, skipped: expected.layout.skipped };
        });
    });
  }

  private namesIn(output: Tables): string[] {
    return [...new Set([...this.streams.keys(), ...output.keys()])].filter((it) => !this.rules.ignore?.includes(it));
  }

  private ignoredIn(stream: string): Set<string> {
    const { ignore = [] } = this.rules;
    return new Set(ignore.map((name) => (name.startsWith(`${stream}.`) ? name.slice(stream.length + 1) : name)));
  }

  private expectedOf(name: string): Expected {
    return this.streams.get(name) ?? this.expect(name, NO_ROWS);
  }

  private expect(name: string, output: StreamRows): Expected {
    const skipped = this.ignoredIn(name);
    const keys = output.keys.length > 0 ? output.keys : [this.rules.id ?? 'id'];
    const shared = output.kind === 'log' && output.keys.length === 0 ? sharedIds(output, { keys, skipped }) : undefined;
    const keyed = new ReferenceRows(output, { keys, skipped, shared });
    // In a table, different rows with one id show that the field does not identify them.
    const isShared = [...keyed.table.rows.values()].some(
      ({ copies }) => copies.length > 1 && new Set(copies.map((row) => contentOf(row, skipped))).size > 1,
    );
    return isShared || keys.some((key) => skipped.has(key)) ? new ReferenceRows(output, { keys: [], skipped }) : keyed;
  }
}
