// How a report names a request, so that no two that had a trial read the same.
import { groupBy } from '#shared';
import { redact } from '../run/secrets.js';
import { GRAPHQL_LABEL } from './answers/requests.js';
import type { Step } from './steps.js';

/** The name of each request, by its number. */
export type Labels = Map<number, string>;

const MOST_CHARACTERS = 100;

/** A GraphQL query goes by its name, or else by the fields that lead to its rows. */
function queryOf({ request }: Step): string | undefined {
  if (!request.isGraphql) return undefined;
  const text = [...request.entry.parts].find(([label]) => GRAPHQL_LABEL.test(label))?.[1] ?? '';
  const bare = text.replace(/\\[nt]|\([^)]*\)/g, ' ');
  const fields = [...bare.matchAll(/(\w+)\s*\{/g)].map(([, name]) => name);
  const path = fields.filter((name) => !/^(query|edges|nodes?|pageInfo)$/.test(String(name))).slice(0, 2);
  return /\b(?:query|mutation)\s+(\w+)/.exec(bare)?.[1] ?? (path.join('.') || undefined);
}

function shortened(text: string): string {
  const half = MOST_CHARACTERS / 2;
  return text.length > MOST_CHARACTERS ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
}

/** Redaction comes before any cut, which could leave half of a secret. */
export function labelsOf(steps: Step[]): Labels {
  const labels: Labels = new Map();
  const asked = steps.map((step) => {
    const [path = '', search = ''] = redact(step.request.url)
      .replace(/^\w+:\/\/[^/]+/, '')
      .split(/\?(.*)/s);
    return { step, path, params: search ? search.split('&') : [] };
  });
  for (const group of groupBy(asked, ({ path }) => path).values()) {
    const counts = groupBy(
      group.flatMap(({ params }) => params),
      String,
    );
    const isPaged = group.some(({ step }) => step.page > 1);
    for (const { step, path, params } of group) {
      const isLong = path.length + params.join().length > MOST_CHARACTERS;
      const own = params.filter((it) => Number(counts.get(it)?.length) < group.length);
      const shown = isLong && group.length > 1 ? ['…', ...own] : params;
      const url = shortened(path + (shown.length > 0 ? `?${shown.join('&')}` : ''));
      const query = queryOf(step);
      const saysPage = !isLong && own.length > 0;
      const notes = [query && redact(query), isPaged && !saysPage && `page ${step.page}`, step.run > 1 && 'second run'];
      const note = notes.filter(Boolean).join(', ');
      labels.set(step.number, `${step.request.method} ${url}${note && ` (${note})`}`);
    }
  }
  return labels;
}
