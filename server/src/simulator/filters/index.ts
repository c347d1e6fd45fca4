import { clip, escapeRegExp, type Filter } from '#shared';
import { badParameter } from '#wire/refusal.js';
import { anyOf, type Bound, isLower } from '../../model/bound.js';
import { listIn, type Params } from '../params.js';
import { boundOf, type FilterContext } from './bound.js';
import { refuseMisfit } from './samples.js';
import { readWhere } from './where.js';

/** One parameter can hold several filters, as in `$filter=modified ge … and modified lt …`. */
function prefixed(param: string, text: string, context: FilterContext): Bound[] {
  const filters = context.profile.filters.filter((filter) => filter.param === param);
  return text.split(/ +and +/).flatMap((clause) => {
    const filter = filters.find(({ prefix = '' }) => clause.startsWith(prefix));
    if (filter) return boundsOf(filter, clause.slice(filter.prefix?.length).replace(/^'(.*)'$/, '$1'), context);
    const known = filters.map(({ prefix }) => `"${prefix}…"`).join(', ');
    throw badParameter(param, clip(clause), `made of ${known} (add others to api.filters)`);
  });
}

/** What stands in the place of a template's {value}, where the text is of that form. */
function valueIn(text: string, template = ''): string | undefined {
  // A time has no quote, bracket or word in it, which keeps the match from running on, and keeps it quick.
  const value = String.raw`[^\s"'()\[\]{}]{1,40}(?: \d\d:[\d:.+Z-]{2,22})?`;
  const parts = template
    .split(/(\{value\}|\{\*\})/)
    .map((part) => (part === '{value}' ? `(${value})` : part === '{*}' ? value : escapeRegExp(part)));
  return new RegExp(`^${parts.join('')}$`).exec(text)?.[1];
}

/** Each filter whose template fits the text applies, so that a condition with two times is two filters. */
function templated(param: string, text: string, context: FilterContext): Bound[] {
  const filters = context.profile.filters.filter((filter) => filter.param === param);
  if (filters.some(({ any }) => any === text)) return [];
  const bounds = filters.flatMap((filter) => {
    const value = valueIn(text, filter.template);
    return value === undefined ? [] : boundsOf(filter, value, context);
  });
  if (bounds.length > 0) return bounds;
  throw badParameter(
    param,
    text,
    `like ${filters.map(({ template }) => `"${template}"`).join(' or ')} (add others to api.filters)`,
  );
}

function boundsOf(filter: Filter, text: string, context: FilterContext): Bound[] {
  if (text === filter.any) return [];
  const values = filter.op === 'in' ? listIn(filter.param, text) : [text];
  const choices = values.map((value) => [
    boundOf(filter.op === 'in' ? { ...filter, op: 'eq' } : filter, value, context, filter.zone),
  ]);
  // Some APIs take an empty value for no filter and some for a value, so the source does not guess.
  if (values.join('') === '' && !isLower(filter)) {
    throw badParameter(
      filter.param,
      text,
      `left out or given a value (if your API takes it, set any: "${text}" on its filter)`,
    );
  }
  for (const value of values)
    if (value !== 'null' && text !== filter.default) refuseMisfit(filter.param, value, filter, context);
  return anyOf(choices, filter.param);
}

/** Every test that a request's rows must pass. */
export function readBounds(params: Params, context: FilterContext): Bound[] {
  const { filters, where } = context.profile;
  const bounds = filters.flatMap((filter, index) => {
    const sent = params.get(filter.param);
    if (sent === undefined) {
      const preset = filter.default === undefined ? [] : boundsOf(filter, filter.default, context);
      return preset.map((bound) => ({ ...bound, byDefault: true }));
    }
    if (!filter.prefix && !filter.template) return boundsOf(filter, sent, context);
    const isFirst = filters.findIndex(({ param }) => param === filter.param) === index;
    return isFirst ? (filter.template ? templated : prefixed)(filter.param, sent, context) : [];
  });
  return where ? [...bounds, ...readWhere(params.get(where.param) ?? '', where, context)] : bounds;
}
