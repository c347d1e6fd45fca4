import { type Filter, fillIn, isRow, type Json, type Profile, type Where } from '#shared';
import type { RequestParams } from './pager.js';

/** A way to ask only for the rows above some value of a field: a parameter of its own, or a clause in a condition. */
export interface LowerBound extends Pick<Filter, 'param' | 'format' | 'precision'> {
  op: 'gt' | 'gte';
  zone?: string;
  /** Whether the value goes into the text of a query, where it would need that language's quoting. */
  inText: boolean;
  /** The parameter's value with the bound added to what it already holds. */
  add(own: Json | undefined, value: Json): Json;
}

export function withBound(params: RequestParams, { param, add }: LowerBound, value: Json): RequestParams {
  return { ...params, [param]: add(params[param], value) };
}

/** The user's own clause keeps its meaning beside ours. */
function bracketed(clause: Json | undefined): string[] {
  if (clause === undefined || clause === '') return [];
  return [/\bor\b/i.test(String(clause)) ? `(${clause})` : String(clause)];
}

function filterBound({ param, format, precision, prefix, template }: Filter, op: LowerBound['op']): LowerBound {
  const add: LowerBound['add'] = (own, value) => {
    if (prefix) return [...bracketed(own), prefix + value].join(' and ');
    return template ? template.replace('{value}', String(value)) : value;
  };
  return { param, op, format, precision, inText: (prefix ?? template) !== undefined, add };
}

function joined({ and: [form], or: [anyOf] }: Where, own: Json | undefined, clause: Json): Json {
  if (typeof clause === 'string') {
    const clauses = [...bracketed(own), clause];
    if (typeof form !== 'string' || clauses.length === 1) return clauses.join(',');
    return form.includes('{clauses}') ? fillIn(form, () => clauses.join(',')) : clauses.join(form);
  }
  if (form === undefined) return isRow(own) && isRow(clause) ? { ...own, ...clause } : clause;
  const groups = anyOf === '{clauses}';
  const all = (clauses: Json[]): Json => fillIn(form, (name) => (name === 'clauses' ? clauses : undefined));
  if (!groups) return all([...(own === undefined ? [] : form === '{clauses}' ? [own].flat() : [own]), clause]);
  // The value is a list of alternatives, and each of them gets the clause.
  const extend = (group: Json): Json => {
    if (Array.isArray(group)) return [...group, clause];
    return isRow(group) ? Object.fromEntries(Object.entries(group).map(([key, it]) => [key, extend(it)])) : group;
  };
  return Array.isArray(own) && own.length > 0 ? own.map(extend) : [all([clause])];
}

function whereBound(where: Where, field: string, op: LowerBound['op']): LowerBound {
  const { param, format, precision, zone } = where;
  const [form = ''] = where.clause;
  const name = Object.keys(where.fields).find((it) => where.fields[it] === field) ?? field;
  const add: LowerBound['add'] = (own, value) => {
    const parts: Record<string, Json | undefined> = { field: name, op: where.ops[op]?.[0], value };
    const clause = fillIn(form, (part) => parts[part]);
    return joined(where, own, clause);
  };
  return { param, op, format, precision, zone, inText: typeof form === 'string', add };
}

/** The API's lower bound on a field, with the first of `ops` that it has. */
export function lowerBoundOn(
  { filters, where }: Profile,
  field: string | undefined,
  ops: LowerBound['op'][] = ['gte', 'gt'],
): LowerBound | undefined {
  if (field === undefined) return undefined;
  for (const op of ops) {
    const filter = filters.find((it) => it.field === field && it.op === op);
    if (filter) return filterBound(filter, op);
  }
  // A condition can name any field that rows have, but the time of a write only by a name that the profile gives it.
  if (!where || (field === '{modified}' && !Object.values(where.fields).includes(field))) return undefined;
  const op = ops.find((it) => where.ops[it]);
  return op && whereBound(where, field, op);
}

/** Whether a parameter chooses among the rows. */
export function isFilterParam(name: string, { where, filters }: Profile): boolean {
  return name === where?.param || filters.some(({ param }) => param === name);
}
