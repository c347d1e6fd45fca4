// Every trial is compared with the fault-free run, so rows which that run lacks would be missed by all of them.
import { positionOf } from '#recordings/traffic/pages.js';
import { type Page, pageIn } from '#recordings/traffic/promises.js';
import type { Doubt } from '#server/verdict/report.js';
import { groupBy, isId, type Row } from '#shared';
import { doubtOfHeld } from '../network/gate.js';
import type { Tables } from '../run/client.js';
import type { Upstream } from './answers/upstream.js';
import { isAnswered, pathOf, type Step } from './steps.js';

export interface StepDoubt extends Doubt {
  step: Step;
}

const ON_ERROR = 'Have the client exit non-zero there, and sweep again once the API answers that request.';
const ON_NEXT = 'Have the client read the next page, or use --accept if it is meant to stop there.';
const ON_WRITE = 'If no row depends on it, use --accept.';

const LIMIT = /(limit|per_?page|page.?size|max_?results|top|count|first|size)\]?$/i;

const nameOf = ({ request }: Step): string => `${request.method} ${request.url}`;

function isLastPage({ reply }: Step): boolean {
  const page = pageIn(reply);
  return page !== undefined && page.next === undefined;
}

function limitOf({ request }: Step): number {
  return Number([...request.entry.parts].find(([label]) => LIMIT.test(label))?.[1]);
}

function idOf(row: Row | undefined): string | undefined {
  const [, id] = Object.entries(row ?? {}).find(([name, value]) => /^_?(id|key)$/i.test(name) && isId(value)) ?? [];
  return id === undefined ? undefined : String(id);
}

/** A 404 or a 403 may be the API's true word that there is nothing, unless the page before promised more. */
function swallowedError(step: Step, steps: Step[]): string | undefined {
  const { status, delivery } = step.reply;
  const mayPass = delivery !== undefined || status >= 500 || status === 408 || status === 429;
  const before = steps.findLast((it) => it.number < step.number && it.endpoint === step.endpoint && isAnswered(it));
  const promise = step.page > 1 && before && pageIn(before.reply)?.next;
  if (!promise && !(mayPass && (step.request.method === 'GET' || step.request.isGraphql))) return undefined;
  const got = delivery ? 'no answer' : `a ${status}`;
  const promised = promise ? ` The page before had promised it: ${promise.sign}.` : '';
  return `With no fault, ${nameOf(step)} got ${got}, and the client exited 0 without it.${promised}`;
}

/** Asks for the next page as the client would have. Undefined where it cannot be had. */
async function pageAt(url: string, { incoming }: Step, upstream: Upstream): Promise<Page | undefined> {
  const mount = new URL(incoming.base).pathname.replace(/\/$/, '');
  if (incoming.method !== 'GET' || !URL.canParse(url, incoming.base + incoming.path)) return undefined;
  const { pathname, search } = new URL(url, incoming.base + incoming.path);
  const asked = { ...incoming, path: pathname.slice(mount.length), search: search.slice(1), signal: undefined };
  return pageIn((await upstream.session('second-trial').answer(asked)).reply);
}

class FaultFreeRun {
  private held: Set<string> | undefined;

  constructor(
    private readonly steps: Step[],
    private readonly output: Tables,
    private readonly upstream: Upstream,
  ) {}

  /** `listing` is all requests to the same path. */
  async unreadPage(step: Step, listing: Step[]): Promise<string | undefined> {
    const later = listing.filter(({ number }) => number > step.number);
    const page = pageIn(step.reply);
    if (!page?.next || this.isAskedFor(page.next, step)) return undefined;
    // A client that only tries the endpoint out, or that stops at a date of its own, does not keep the page's last row.
    const id = idOf(page.rows.at(-1));
    const isListedAgain = (it: Step): boolean => pageIn(it.reply)?.rows.some((row) => idOf(row) === id) === true;
    if (limitOf(step) === 1 || (id !== undefined && (!this.holds(id) || later.some(isListedAgain)))) return undefined;

    const { url, sign, isCertain } = page.next;
    const unread = url === undefined ? undefined : await pageAt(url, step, this.upstream);
    const before = step.page > 1 ? listing[listing.indexOf(step) - 1] : undefined;
    const isShort = page.rows.length < (limitOf(step) || ((before && pageIn(before.reply)?.rows.length) ?? 0));
    if (unread ? unread.rows.every((row) => this.holds(idOf(row))) : isShort && !isCertain) return undefined;
    return `With no fault, the client read no further than ${nameOf(step)}, although there is more: ${sign}.`;
  }

  private isAskedFor({ url, cursor = '' }: NonNullable<Page['next']>, step: Step): boolean {
    const sends = ({ request }: Step): boolean =>
      (url !== undefined && request.url.includes(url)) ||
      (cursor.length > 7 && [...request.entry.parts.values()].some((value) => value.includes(cursor)));
    return this.steps.some((it) => it.number > step.number && sends(it));
  }

  private holds(id: string | undefined): boolean {
    const rows = (): Row[] => [...this.output.values()].flatMap((table) => table.rows);
    this.held ??= new Set(rows().flatMap((row) => Object.values(row).filter(isId).map(String)));
    return id !== undefined && this.held.has(id);
  }
}

/** After an error, a client that asks for the same place again, or begins a narrower query, has not given it up. */
function goesOn(step: Step, next: Step | undefined): boolean {
  if (!next || isAnswered(step)) return Number(next?.page) > 1;
  const isSamePlace = positionOf(next.request.entry.parts) === positionOf(step.request.entry.parts);
  return isSamePlace || (step.page > 1 && next.page === 1);
}

/** At most one for each endpoint. `output` is what the client held after the first run. */
export async function doubtsOf(steps: Step[], output: Tables, upstream: Upstream): Promise<StepDoubt[]> {
  const first = steps.filter(({ run }) => run === 1);
  const run = new FaultFreeRun(steps, output, upstream);
  const doubts = new Map<string, StepDoubt>();
  for (const step of steps) {
    const held = doubts.has(step.endpoint) ? undefined : doubtOfHeld(step.request, step.reply);
    if (held) doubts.set(step.endpoint, { step, reason: held.reason, settle: `${held.settle} ${ON_WRITE}` });
  }
  for (const listing of groupBy(first, ({ endpoint, request }) => `${endpoint} ${pathOf(request)}`).values()) {
    // Pages may be fetched side by side, or by a parameter of any name, so a last page clears all on its path.
    const isReadToEnd = listing.length > 1 && listing.findLast(isLastPage) !== undefined;
    for (const [index, step] of listing.entries()) {
      const next = listing[index + 1];
      if ((isReadToEnd && isAnswered(step)) || goesOn(step, next) || doubts.has(step.endpoint)) continue;
      const reason = isAnswered(step) ? await run.unreadPage(step, listing) : swallowedError(step, first);
      if (reason) doubts.set(step.endpoint, { step, reason, settle: isAnswered(step) ? ON_NEXT : ON_ERROR });
    }
  }
  return [...doubts.values()];
}
