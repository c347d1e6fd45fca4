import { clip } from '#shared';
import type { Entry } from '../../../model/journal.js';
import type { Version } from '../../../model/log.js';
import type { Evidence } from '../../evidence.js';
import { findGap } from '../../gap.js';
import type { History } from '../../history.js';
import { isInAttempt } from '../../phrases.js';
import type { Cause } from '../../report.js';
import { lineageOf } from './lineage.js';

/** What the journal shows of the parent of a lost child. */
export interface Family {
  parent: Version;
  /** As in "orders 17". */
  parentName: string;
  /** The requests that delivered the parent as it is now, and those that delivered it as it was before. */
  sent: Entry[];
  sentBefore: Entry[];
  /** This attempt's requests for the parent's children. */
  asked: Entry[];
}

export const didNotArrive = ({ cause }: Evidence): boolean => cause === 'never-served' || cause === 'lost-in-transit';

export const askedInAttempt = ({ pages, source }: Evidence): Entry[] => pages.filter((it) => isInAttempt(it, source));

/** A stream with no parent that the client knows, since an earlier run read it, and that this run has not asked for. */
export const isLeftAlone = ({ parent, entries, run }: History): boolean =>
  !parent && (entries.at(-1)?.run ?? run) < run;

export const listingName = ({ source, first }: Evidence): string => lineageOf(source, first.version.n)[0]?.name ?? '';

/** The request of this run whose bookmark left out a row's parent, or a row further up. */
export function passedAbove({ source, first }: Evidence): Entry | undefined {
  const above = lineageOf(source, first.version.n).slice(1);
  const reached = above.find(({ pages }) => pages.at(-1)?.run === source.run);
  if (!reached) return undefined;
  const { passedBy } = findGap(reached.version, reached.pages, reached.source);
  // Any later request can be past the row because an earlier one brought it.
  return passedBy === reached.pages.find(({ run }) => run === source.run) ? passedBy : undefined;
}

/** Undefined for a child that reached the client, unless its cause is one of `also`. */
export function familyOf(evidence: Evidence, ...also: Cause[]): Family | undefined {
  const { log, parent: above } = evidence.source;
  const { n } = evidence.first.version;
  const parent = log.parentOf(n);
  if (!above || !parent || !(didNotArrive(evidence) || also.includes(evidence.cause))) return undefined;
  const sending = (version: Version | undefined): Entry[] => {
    const seq = version?.seq ?? 0;
    return above.entries.filter(
      (it) => it.delivered && it.versions.some(([first, last]) => first <= seq && seq <= last),
    );
  };
  const sentBefore: Entry[] = [];
  for (let old = parent.previous; old; old = old.previous) sentBefore.push(...sending(old));
  const parentName = `${log.spec.parent?.stream.name} ${clip(log.partitions.of(n).name)}`;
  return { parent, parentName, sent: sending(parent), sentBefore, asked: askedInAttempt(evidence) };
}
