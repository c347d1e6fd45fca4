import { escapeRegExp } from './words.js';

export const QUOTED = String.raw`'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.)*"`;

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').toUpperCase();

/** A keyword that is a word stands alone. One such as `^ORDERBY` runs into its neighbours. */
function patternOf(keyword: string): string {
  const text = escapeRegExp(keyword).replaceAll(' ', '\\s+');
  return /^\w/.test(keyword) ? String.raw`(?<![^\s)'"])${text}(?![\w.])` : `(?:${text}|^${text.slice(2)})`;
}

/**
 * The parts of a statement such as `SELECT Id FROM Account`, each under the keyword before it. What comes before the
 * first keyword stays under `param`.
 */
export function splitStatement(param: string, text: string, keywords: string[]): [string, string][] {
  const finder = new RegExp(`${QUOTED}|(${keywords.map(patternOf).join('|')})`, 'gi');
  const parts: [string, string][] = [];
  let [name, from] = [param, 0];
  for (const { 1: found, index } of text.matchAll(finder)) {
    if (found === undefined) continue;
    parts.push([name, text.slice(from, index).trim()]);
    name = keywords.find((keyword) => squeezed(keyword).endsWith(squeezed(found))) as string;
    from = index + found.length;
  }
  parts.push([name, text.slice(from).trim()]);
  return parts.filter(([key, value]) => key !== param || value !== '');
}
