// Made-up values in the place of personal details. They are drawn without a look at the real ones, of which only the
// form and the order count. So a stand-in cannot be turned back or confirmed by a guess, and it is the same each time.
import { createRequire } from 'node:module';
import type { Faker } from '@faker-js/faker';
import { groupBy } from '#shared';
import type { DetailKind } from './details.js';

/** Where so many draws bring nothing new, the form has too few values, and the rest get placeholders. */
const MOST_DRAWS = 200;
const DRAWS_BEFORE_LENGTHENING = 5;

/** It takes longer to load than a short recording takes to save, so only one with personal details pays for it. */
function seededFaker(): Faker {
  const { faker } = createRequire(import.meta.url)('@faker-js/faker/locale/en');
  const own: Faker = new faker.constructor({ locale: faker.rawDefinitions });
  own.seed(1);
  return own;
}

const caseOf = (value: string): string =>
  /\p{Ll}/u.test(value) ? (/\p{Lu}/u.test(value) ? 'mixed' : 'lower') : /\p{Lu}/u.test(value) ? 'upper' : 'mixed';

/** All that a stand-in shows of its value. For a pattern, `#` is a digit, `!` one that is not 0, and `?` a letter. */
function formOf(value: string, kind: DetailKind): string {
  if (kind === 'ip') return value.includes(':') ? '6' : '4';
  if (kind === 'birth')
    return value
      .replace(/(?<=^\d{4}-\d\d-\d\d[T ]).*|(\d)/gs, (text, digit) => (digit ? '#' : text))
      .replace(/\p{L}{3,}/gu, 'May');
  if (kind !== 'phone' && kind !== 'code') return `${caseOf(value)} ${/\s/.test(value.trim()) ? 'words' : 'word'}`;
  // A country's code, a leading 0 and the country of an IBAN say how the rest is to be read.
  const [lead = ''] = /^(\+(1|7|\d\d)|0|[A-Z]{2}(?=\d\d[\w ]{11}))/.exec(value) ?? [];
  const rest = value
    .slice(lead.length)
    .replace(/[\p{L}\d]/gu, (it) => (/\d/.test(it) ? '#' : kind === 'code' ? '?' : 'x'));
  return lead + rest.replace('#', '!');
}

function birthDate(faker: Faker, form: string): string {
  const [year = '', month = '', day = ''] = faker.date
    .between({ from: '1930-01-01', to: '2005-12-31' })
    .toISOString()
    .split(/[-T]/);
  if (form === '########') return year + month + day;
  if (/^-?#{5,}$/.test(form))
    return form.replace(/#+/, ({ length }) => faker.string.numeric({ length, allowLeadingZeros: false }));
  // Where the year comes last, either of the others may be the month.
  const others = form.startsWith('####') ? [month, day] : [month, String(1 + (Number(day) % 12)).padStart(2, '0')];
  return form.replace(/#+/g, ({ length }) => (length === 4 ? year : (others.shift() ?? year.slice(2))));
}

function words(faker: Faker, kind: DetailKind, form: string, extra: number): string {
  const { person, location } = faker;
  const first = kind === 'last name' ? person.lastName() : person.firstName();
  const isFull = (kind === 'name' || kind === 'full name') && form.endsWith('words');
  const text = kind === 'address' ? location.streetAddress() : isFull ? `${first} ${person.lastName()}` : first;
  // It may stand in a path, a quoted query or a CSV cell.
  const plain = text.replace(/[^\w ]/g, '') + faker.string.alpha({ length: extra, casing: 'lower' });
  return form.startsWith('lower') ? plain.toLowerCase() : form.startsWith('upper') ? plain.toUpperCase() : plain;
}

function draw(faker: Faker, kind: DetailKind, form: string, draws: number): string {
  if (kind === 'birth') return birthDate(faker, form);
  if (kind === 'ip' && form === '4') return faker.internet.ipv4({ cidrBlock: '10.0.0.0/8' });
  if (kind === 'ip') return `2001:db8:${faker.internet.ipv6().slice(10)}`;
  if (kind !== 'phone' && kind !== 'code')
    return words(faker, kind, form, Math.floor(draws / DRAWS_BEFORE_LENGTHENING));
  return faker.helpers.replaceSymbols(form.replace('!', () => String(faker.number.int({ min: 2, max: 9 }))));
}

type Detail = [value: string, kind: DetailKind];

/** A stand-in for each value, none of them `taken`. Values of one kind and form keep their order. */
export function standInsFor(details: Detail[], taken: Iterable<string>): Map<string, string> {
  const standIns = new Map<string, string>();
  if (details.length === 0) return standIns;
  const faker = seededFaker();
  const used = new Set(taken);
  for (const group of groupBy(details, ([value, kind]) => `${kind} ${formOf(value, kind)}`).values()) {
    const [[first, kind]] = group as [Detail];
    const form = formOf(first, kind);
    const values = group.map(([value]) => value).sort();
    const drawn: string[] = [];
    for (let draws = 0; drawn.length < values.length && draws < MOST_DRAWS; draws++) {
      const standIn = draw(faker, kind, form, draws);
      if (used.has(standIn)) continue;
      used.add(standIn);
      drawn.push(standIn);
      draws = -1;
    }
    for (const [rank, standIn] of drawn.sort().entries()) standIns.set(values[rank] as string, standIn);
  }
  return standIns;
}
