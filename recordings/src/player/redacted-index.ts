import { keyOf, type Parts } from '../matching/parts.js';
import { hasPlaceholder, placeholdersIn, splitAtPlaceholders } from '../redaction/placeholders.js';
import { type Entry, Lists } from './entry.js';

/** For each part with placeholders, how many characters come before its first and after its last. */
type Margins = [before: number, after: number][];

interface Group {
  /** The parts that hold placeholders. */
  labels: string[];
  margins: Map<string, Margins>;
  lists: Lists;
}

function marginsOf(value: string): Margins[number] {
  const pieces = splitAtPlaceholders(value).map((piece) => (piece === '"' ? 0 : piece.length));
  return [pieces[0] ?? 0, pieces.at(-1) ?? 0];
}

function marginText(parts: Parts, labels: string[], margins: Margins): string {
  const texts = margins.map(([before, after], i) => {
    const value = parts.get(labels[i] as string) ?? '';
    return [before, after, value.slice(0, before), value.slice(value.length - after)];
  });
  return JSON.stringify(texts);
}

/** Requests with placeholders, keyed by all that must be equal in a request that fits them. */
export class RedactedIndex {
  readonly #groups = new Map<string, Group>();

  add(entry: Entry, parts: Parts): void {
    const labels = [...parts].filter(([, value]) => hasPlaceholder(value)).map(([label]) => label);
    const group = this.#groups.get(String(labels)) ?? { labels, margins: new Map(), lists: new Lists() };
    this.#groups.set(String(labels), group);
    const values = labels.map((label) => parts.get(label) ?? '');
    const margins = values.map(marginsOf);
    group.margins.set(String(margins), margins);
    const key = keyOf(parts, labels) + marginText(parts, labels, margins);
    for (const placeholder of new Set(['', ...values.flatMap(placeholdersIn)]))
      group.lists.add(placeholder + key, entry);
  }

  /**
   * The lists that may hold entries which a request fits, each with the parts that are still to be compared.
   * A placeholder that is sent fits only itself, so the shortest list that has one of them is enough.
   */
  candidates(sent: Parts): { labels: string[]; entries: readonly Entry[] }[] {
    return [...this.#groups.values()].flatMap(({ labels, margins, lists }) => {
      const others = keyOf(sent, labels);
      const placeholders = ['', ...labels.flatMap((label) => placeholdersIn(sent.get(label) ?? ''))];
      return [...margins.values()].map((one) => {
        const entries = placeholders
          .map((placeholder) => lists.get(placeholder + others + marginText(sent, labels, one)))
          .reduce((best, next) => (next.length < best.length ? next : best));
        return { labels, entries };
      });
    });
  }
}
