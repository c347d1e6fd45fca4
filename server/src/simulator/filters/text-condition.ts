import { clip, escapeRegExp, QUOTED, type Where } from '#shared';
import { Refusal } from '#wire/refusal.js';
import { type Condition, MAX_DEPTH, operatorOf, takesList } from './condition.js';

/** Spaces in a form may be left out, except between two words. */
const GAP = String.raw`(?:\s+|(?<!\w)|(?!\w))`;

const literal = (text: string): string =>
  escapeRegExp(text)
    .replace(/\s*(,|\\\(|\\\))\s*/g, '\0$1\0')
    .replace(/\s+/g, GAP)
    .replaceAll('\0', '\\s*');
const longestFirst = (words: string[]): string[] => words.toSorted((a, b) => b.length - a.length).map(literal);
const sticky = (source: string): RegExp => new RegExp(String.raw`\s*(?:${source})`, 'iy');
const unquoted = (text: string): string =>
  /^['"]/.test(text) ? text.slice(1, -1).replace(/\\(.)|'(')/g, '$1$2') : text.trim();

/** How `and` or `or` is written: between clauses, or around a list of them. */
interface Joiner {
  between: RegExp[];
  around: [open: RegExp, close: RegExp][];
}

function joinerOf(forms: string[]): Joiner {
  const between = forms.filter((form) => !form.includes('{clauses}'));
  const around = forms.filter((form) => form.includes('{clauses}')).map((form) => form.split('{clauses}'));
  return {
    // A bare space joins two clauses only where no other word does.
    between: between.map((form) => (form.trim() ? sticky(literal(form)) : /\s+(?!or\b|\))(?=\S)/iy)),
    around: around.map(([open = '', close = '']) => [sticky(literal(open)), sticky(literal(close))]),
  };
}

function clausePattern(form: string, where: Where): RegExp {
  // Where clauses are joined with no space, as by ^, a bare value runs up to that sign and may hold spaces.
  const signs = [...where.and, ...where.or].map(String).filter((it) => /^[^\w\s,]+$/.test(it));
  const bare = `[^${escapeRegExp(signs.join(''))}${signs.length > 0 ? '' : '\\s'}(),'"]`;
  const value = `${QUOTED}|(?![<>=!])${bare}+`;
  const parts: Record<string, string> = {
    '{field}': `(?<field>${[...longestFirst(Object.keys(where.fields)).map((it) => `${it}(?![\\w./])`), QUOTED, '[\\w$][\\w$./]{0,200}'].join('|')})`,
    '{op}': `(?<op>${longestFirst(Object.values(where.ops).flat()).join('|')})`,
    '{value}': String.raw`(?<value>${value}|[(\[](?:${QUOTED}|[^()[\]'"])*[)\]])`,
    '{high}': `(?<high>${value})`,
  };
  const pieces = form.replace(/['"](\{\w+\})['"]/g, '$1').split(/(\{\w+\})/);
  return sticky(pieces.map((piece) => parts[piece] ?? literal(piece)).join(''));
}

const ITEM = new RegExp(`${QUOTED}|[^,\\s][^,]*`, 'g');
const [OPEN, CLOSE, COMMA, END] = ['\\(', '\\)', ',', '$'].map(sticky) as [RegExp, RegExp, RegExp, RegExp];

/** Reads a condition such as `a > 1 AND (b = 'x' OR c = 2)`, in the forms that the profile gives. */
export function parseTextCondition(text: string, where: Where): Condition {
  const patterns = where.clause.map((form) => clausePattern(String(form), where));
  const always = where.any.map((it) => sticky(`${literal(String(it))}(?!\\w)`));
  const [and, or] = [joinerOf(where.and.map(String)), joinerOf(where.or.map(String))];
  let at = 0;

  const peek = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(text);
  };
  const take = (pattern: RegExp): boolean => {
    const found = peek(pattern);
    if (found) at = pattern.lastIndex;
    return found !== null;
  };
  const refuse = (): never => {
    const rest = text.slice(at).trim();
    const known = `A clause is ${where.clause.join(' or ')}, where {op} is one of: ${Object.values(where.ops).flat().join(' ')}.`;
    const problem = `${where.param} cannot be understood ${rest ? `from "${clip(rest)}" on` : 'at its end'}.`;
    throw new Refusal(400, 'bad-parameter', `${problem} ${known} Add other forms to api.where.`);
  };

  const clause = (): Condition => {
    for (const pattern of patterns) {
      const { field = '', op: word, value, high } = peek(pattern)?.groups ?? {};
      const op = operatorOf(word, high !== undefined, where);
      if (value === undefined || !op || (!takesList(op) && /^[([]/.test(value))) continue;
      at = pattern.lastIndex;
      const values = takesList(op)
        ? (value.replace(/^[([]|[)\]]$/g, '').match(ITEM) ?? [])
        : [value, high ?? []].flat();
      return {
        field: unquoted(field),
        op,
        values: values.map((it) => (/^(null|empty)\s*$/i.test(it) ? null : unquoted(it))),
      };
    }
    return refuse();
  };
  const series = (next: () => Condition, separators: RegExp[]): Condition[] => {
    const parts = [next()];
    while (separators.some(take)) parts.push(next());
    return parts;
  };
  const operand = (depth: number): Condition => {
    if (depth > MAX_DEPTH)
      throw new Refusal(400, 'bad-parameter', `${where.param} is nested more than ${MAX_DEPTH} deep.`);
    if (always.some(take)) return { all: [] };
    for (const joiner of [and, or]) {
      const form = joiner.around.find(([open]) => take(open));
      if (!form) continue;
      const parts = series(() => operand(depth + 1), [COMMA]);
      return take(form[1]) ? (joiner === and ? { all: parts } : { any: parts }) : refuse();
    }
    if (!take(OPEN)) return clause();
    const inner = expression(depth + 1);
    return take(CLOSE) ? inner : refuse();
  };
  const expression = (depth: number): Condition => ({
    any: series(() => ({ all: series(() => operand(depth), and.between) }), or.between),
  });

  const condition = expression(0);
  return take(END) ? condition : refuse();
}
