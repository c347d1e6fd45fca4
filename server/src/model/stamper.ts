import { fillIn, getPath, intoPath, type Json, type Profile, parseTime, type Row } from '#shared';
import type { Dataset } from './datasets/dataset.js';
import type { Version } from './log.js';
import { remembering } from './memo.js';
import { type Spelling, sampleOf, spellingOf } from './spelling.js';

/** Puts into a row what the source knows of it: its tick, its times and its delete mark, each spelled as the samples do. */
export class Stamper {
  readonly spell: Spelling;
  private readonly times: { field: string; of: 'stamp' | 'born'; spell: Spelling }[];
  private readonly texts: [field: string, template: string][];

  constructor(
    dataset: Dataset,
    private readonly profile: Profile,
  ) {
    const { fields, derived, time } = profile;
    const samples = dataset.samples ?? [];
    const own = [
      [fields.created, '{created}'],
      [fields.modified, '{modified}'],
    ].filter((it): it is [string, string] => it[0] !== undefined);
    const all = [...own, ...Object.entries(derived).filter(([field]) => sampleOf(samples, field) !== undefined)];
    const isTime = ([, template]: [string, string]): boolean => template === '{created}' || template === '{modified}';
    // Rows come in runs that share a time, so the last spelling is worth keeping.
    this.times = all.filter(isTime).map(([field, template]) => ({
      field,
      of: template === '{created}' ? 'born' : 'stamp',
      spell: remembering(spellingOf(sampleOf(samples, field), time)),
    }));
    this.texts = all.filter((it) => !isTime(it));
    this.spell = remembering(spellingOf(sampleOf(samples, fields.modified ?? fields.created), time));
  }

  stamped(content: Row, write: Version, isOwn: boolean): Row {
    const { fields, deletes } = this.profile;
    const { format, zone } = this.profile.time;
    let row = { ...content };
    if (fields.tick) row = intoPath(row, fields.tick, write.stamp.tick);
    for (const { field, of, spell } of this.times) {
      const { time, odd } = write[of];
      // A user's own row that has this very time keeps its own spelling of it, with every digit.
      if (isOwn && parseTime(getPath(row, field), format, zone) === time) continue;
      row = intoPath(row, field, odd === 'absent' ? null : spell(time));
    }
    for (const [field, template] of isOwn ? [] : this.texts) {
      const value = fillIn(template, (name) => this.placeholder(name, write));
      row = intoPath(row, field, typeof getPath(row, field) === 'string' ? String(value) : value);
    }
    if (!fields.deleted || write.op !== 'delete') return row;
    return intoPath(
      row,
      fields.deleted,
      fillIn(deletes.value, (name) => this.placeholder(name, write)),
    );
  }

  private placeholder(name: string, { n, id, stamp, born }: Version): Json | undefined {
    if (name === 'id') return id;
    if (name === 'number') return String(n + 1).padStart(6, '0');
    if (name === 'modified' || name === 'created') return this.spell((name === 'created' ? born : stamp).time);
    return undefined;
  }
}
