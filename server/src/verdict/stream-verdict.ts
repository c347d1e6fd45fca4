import { type ClientRows, clip, compareIds, type Declared, type Id, oneLine, plural } from '#shared';
import { isLive } from '../model/log.js';
import { isAmong } from './field-names.js';
import type { History } from './history.js';
import { type Inspection, inspect } from './inspect.js';
import { notesOn, reloadedAll } from './notes.js';
import { noteRecovery } from './recovery.js';
import { type Finding, finding, type Rules } from './report.js';
import { earlyRetries } from './retry-after.js';
import { rowFindings } from './row-findings.js';
import { type Untested, untestedIn } from './untested.js';

interface Judgement {
  run: number;
  inspection: Inspection;
  /** The findings of this run and of all before it. */
  findings: Finding[];
  /** 1 for each row number that the client has held since the row was last inserted. */
  everHeld: Uint8Array;
  /** Of the latest output that had rows, since an empty one has no fields to compare. */
  fields: Pick<Inspection, 'notCompared' | 'dropped'> & Pick<Declared, 'undeclared' | 'isSchemaless'>;
  /** Whether each run after the first listed every row again. Undefined until some run could show that. */
  reloads: boolean | undefined;
}

const NO_SCHEMA: Untested = {
  reason: 'The tap printed records with no SCHEMA, so a target has no key for them. Most targets refuse them.',
  settle: 'Print a SCHEMA with key_properties before the first RECORD of each stream.',
};

const shown = (id: Id | undefined): string => oneLine(clip(String(id)));

/** The findings of one stream's runs. A wrong row is reported once, at the first run that got it wrong. */
export class StreamVerdict {
  readonly name: string;
  /** Whether the client has had an output for it, even an empty one. */
  hasOutput = false;
  /** Judging a run again replaces `current`. It becomes `earlier` when a later run is judged. */
  private current: Judgement | undefined;
  private earlier: Judgement | undefined;
  private readonly reported = new Set<string>();
  private readonly reportedTwice = new Set<Id>();

  constructor(readonly source: History) {
    this.name = source.name;
  }

  /** Whether an output would add a wrong row to the report. It records nothing. */
  wouldFault(rows: ClientRows): boolean {
    this.closeEarlierRun();
    return inspect(this.source, rows).wrong.some(
      ({ version }) => !this.reported.has(String(this.source.log.keyOf(version))),
    );
  }

  judge(rows: ClientRows): void {
    this.hasOutput ||= rows.absent === undefined;
    const inspection = inspect(this.source, rows);
    this.closeEarlierRun();
    const { source, earlier } = this;
    const { notCompared, dropped } = inspection;
    const heldBefore = earlier?.everHeld ?? new Uint8Array();
    const wrong = inspection.wrong.filter(({ version }) => !this.reported.has(String(this.source.log.keyOf(version))));
    this.current = {
      run: source.run,
      inspection,
      findings: [
        ...(earlier?.findings ?? []).map((it) => noteRecovery(it, inspection, source)),
        ...rowFindings({ ...inspection, wrong }, source, heldBefore),
        ...this.idFindings(inspection),
      ],
      everHeld: inspection.held.map((held, n) => held | (isLive(source.log.latest[n]) ? (heldBefore[n] ?? 0) : 0)),
      fields: inspection.held.includes(1)
        ? { notCompared, dropped, undeclared: rows.declared?.undeclared, isSchemaless: rows.declared?.isSchemaless }
        : (earlier?.fields ?? { notCompared: [], dropped: [] }),
      reloads: earlier?.reloads === false ? false : (reloadedAll(source) ?? earlier?.reloads),
    };
  }

  /** The findings of every run so far. */
  findings({ allFields = true, leftOut = [] }: Rules): Finding[] {
    const { source, current = this.earlier } = this;
    const meant = leftOut.filter(({ stream = '' }) => stream === source.name).map(({ field }) => field);
    return [
      ...(current?.findings ?? []),
      ...(allFields && current ? droppedFields(current, meant) : []),
      ...earlyRetries(source.entries),
    ];
  }

  /** Why right rows prove nothing, if that is so. */
  untested(): Untested[] {
    const { source, current = this.earlier } = this;
    const { unseen, doubt } = current?.inspection ?? {};
    return [
      ...untestedIn(source, unseen),
      ...(doubt ? [doubt] : []),
      ...(current?.fields.isSchemaless ? [NO_SCHEMA] : []),
    ];
  }

  /** The source's fields that no output row has. */
  get notCompared(): string[] {
    return (this.current ?? this.earlier)?.fields.notCompared ?? [];
  }

  notes(passed: boolean): string[] {
    const { source, current = this.earlier } = this;
    return notesOn(source, passed && current?.reloads === true).map(oneLine);
  }

  private closeEarlierRun(): void {
    if (!this.current || this.current.run === this.source.run) return;
    for (const { kind, ids, run } of this.current.findings) {
      if (run !== this.current.run) continue;
      for (const id of ids) kind === 'duplicated' ? this.reportedTwice.add(id) : this.reported.add(String(id));
    }
    this.earlier = this.current;
    this.current = undefined;
  }

  private idFindings({ unexpected, duplicated, repeated }: Inspection): Finding[] {
    const { run, faults, entries } = this.source;
    const unknown = unexpected.filter((id) => !this.reported.has(String(id)));
    const twice = duplicated.filter((id) => !this.reportedTwice.has(id)).sort(compareIds);
    // A restart may store a page again. With no fault to explain it, the table grows with each run.
    const isCalm = !faults.fired && entries.every(({ attempt }) => attempt === 1);
    const again = isCalm ? twice.find((id) => repeated.has(id)) : undefined;
    const calmly = again === undefined ? '' : ', with the same values, although no fault had struck';
    return [
      finding({
        kind: 'unexpected',
        run,
        ids: unknown,
        message: `The source never had the id ${shown(unknown[0])}.`,
        fix: 'Store each id as it came.',
      }),
      {
        ...finding({
          kind: 'duplicated',
          run,
          ids: twice,
          message: `The output has ${shown(again ?? twice[0])} more than once${calmly}.`,
          fix: 'Upsert by id. If the table is meant to keep every version, set output.append.',
        }),
        severity: again === undefined ? ('warning' as const) : ('error' as const),
      },
    ].filter(({ count }) => count > 0);
  }
}

function droppedFields({ run, fields }: Judgement, meant: (string | undefined)[]): Finding[] {
  const all = fields.dropped.filter((field) => !meant.includes(field));
  const undeclared = all.filter((field) => isAmong(field, fields.undeclared ?? []));
  const found = (dropped: string[], opening: string, fix: string): Finding[] => {
    const message = oneLine(`${opening} ${plural(dropped.length, 'field')}: ${clip(dropped.join(', '), 300)}.`);
    return dropped.length > 0
      ? [{ ...finding({ kind: 'dropped-field', run, count: dropped.length, message, fix }), fields: dropped }]
      : [];
  };
  return [
    ...found(
      undeclared,
      "A destination drops what the stream's schema does not declare, and the schema lacks",
      'Add them to the schema, or name them in output.ignore.',
    ),
    ...found(
      all.filter((field) => !undeclared.includes(field)),
      'No output row has',
      'Store them. Name a field that has another name in output.columns, and one left out on purpose in output.ignore.',
    ),
  ];
}
