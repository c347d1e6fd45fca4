// A parameter that holds a whole statement, with its order and its page in the text, as several parameters.
import type { Call, Changes } from '#recordings/traffic/calls.js';
import { groupBy, splitStatement } from '#shared';

/** What may follow a statement's condition, in the order in which it is written. */
const KEYWORDS = ['ORDER BY', 'ORDERBY', '^ORDERBY', 'STARTPOSITION', 'MAXRESULTS'];
/** Without an OFFSET, a LIMIT caps the whole listing and is no page size. */
const PAGING = ['LIMIT', 'OFFSET'];

/** The keywords of the parameter whose order or page differs between these calls. Any other is served as plain text. */
function keywordsIn(calls: Call[]): Call['keywords'] {
  for (const [param, sent] of groupBy(
    calls.flatMap(({ params }) => [...params]),
    ([name]) => name,
  )) {
    const tailsOf = (keywords: string[]): [string, string][][] =>
      sent.map(([, text]) => splitStatement(param, text, keywords).filter(([name]) => name !== param));
    const hasOffset = tailsOf(PAGING).some((tail) => tail.some(([name]) => name === 'OFFSET'));
    const keywords = hasOffset ? [...KEYWORDS, ...PAGING] : KEYWORDS;
    const tails = tailsOf(keywords);
    const names = new Set(tails.flat().map(([name]) => name));
    const isJson = sent.some(([, text]) => /^[[{]/.test(text));
    const hasCap = !hasOffset && tailsOf(PAGING).some((tail) => tail.length > 0);
    if (!isJson && !hasCap && new Set(tails.map(String)).size > 1)
      return { [param]: keywords.filter((it) => names.has(it)) };
  }
  return undefined;
}

function withKeywords(call: Call, keywords: Call['keywords']): Call {
  if (!keywords || call.isGraphql) return call;
  const parts = [...call.params].flatMap(([name, text]) =>
    keywords[name] ? splitStatement(name, text, keywords[name]) : [[name, text] as const],
  );
  const params = [...groupBy(parts, ([name]) => name)].map(([name, own]) => [name, own.map(([, it]) => it).join()]);
  return { ...call, keywords, params: new Map(params as [string, string][]) };
}

export function withStatementsSplit(calls: Call[]): Call[] {
  const routes = groupBy(calls, ({ url }) => url.pathname);
  const keywords = new Map([...routes].map(([path, own]) => [path, keywordsIn(own)]));
  return calls.map((call) => withKeywords(call, keywords.get(call.url.pathname)));
}

/** Changes to a statement's parts, as a change to its one parameter. */
export function asWhole(changes: Changes, { keywords = {}, params }: Call): Changes {
  const [param, words = []] = Object.entries(keywords)[0] ?? [];
  if (param === undefined) return changes;
  const partOf = (name: string): string | undefined => (name in changes ? changes[name] : params.get(name));
  const written = words.flatMap((word) => {
    const part = partOf(word);
    if (part === undefined) return [];
    return word.startsWith('^') ? part.split(',').map((it) => word + it) : ` ${word} ${part}`;
  });
  const others = Object.entries(changes).filter(([name]) => !words.includes(name));
  return { ...Object.fromEntries(others), [param]: [partOf(param), ...written].join('').trim() || undefined };
}
