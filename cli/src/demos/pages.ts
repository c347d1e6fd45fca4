import { type JournalEntry, type Source, seqsOf } from '#server';

/** The ids on a request's page. */
export function idsOn({ versions }: JournalEntry, { log }: Source): string[] {
  return [...seqsOf(versions)].map((seq) => String(log.versions[seq - 1]?.id));
}

export function listed(ids: string[]): string {
  return ids.join(' ') || 'nothing';
}
