// How large a page can be, and how deep a listing can be paged.
import { formatCount, oneOf, type Profile } from '#shared';
import { type Draft, joined, type Question, where } from './draft.js';
import { type Answer, answerTo, type Seen } from './seen.js';
import { sizeParamIn } from './walk.js';

/** Above the cap of most APIs, and small enough to be no burden on one that has none. */
const LARGE = 1001;
const USUAL_CAPS = [1000, 500, 250, 200, 100];
const USUAL_WINDOWS = [1000, 2000, 5000, 10_000, 50_000];
const FAR = 100_000;
const MOST_SIZES = 5;

const isRefused = (answer: Answer | undefined): boolean => answer !== undefined && !answer.pass;
const numbersIn = (answer: Answer | undefined): number[] =>
  (answer?.text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\b\d{2,6}\b/g) ?? []).map(Number);

/** The largest page, by asking for more than the client did. A refusal often names the size that is allowed. */
function askedMax(seen: Seen, param: string, own: number): { max?: number; evidence?: string; questions?: Question[] } {
  const ask = (size: number): Question => ({ topic: 'size', changes: { [param]: String(size) } });
  const large = Math.max(LARGE, own + 1);
  const first = answerTo(seen, ask(large));
  const smaller = new Set([...numbersIn(first).filter((it) => it !== first?.status), ...USUAL_CAPS]);
  const sizes = [large, ...[...smaller].filter((it) => it > own && it < large)].slice(0, MOST_SIZES);
  const size = sizes.find((it) => !isRefused(answerTo(seen, ask(it))));
  const refused = `${formatCount(large)} was refused`;
  if (size === undefined) return { max: own, evidence: `${refused}, and no size above the client's was taken` };
  const rows = answerTo(seen, ask(size))?.pass?.rows.length;
  if (rows === undefined) return { questions: [ask(size)] };
  const isCut = rows < size && rows < seen.base.rows.length && rows >= Math.min(own, seen.base.pages[0].rows.length);
  if (isCut) return { max: rows, evidence: `asked for ${formatCount(size)} rows and got ${formatCount(rows)}` };
  if (size < large) return { max: size, evidence: `${refused}, and ${formatCount(size)} was taken` };
  return { evidence: `a page of ${formatCount(size)} was taken, and held ${formatCount(rows)} rows` };
}

function inferSize(seen: Seen, { paging }: Profile): Draft {
  const { base, passes } = seen;
  const [start, second] = base.pages;
  const served = base.pages.reduce((most, { rows }) => Math.max(most, rows.length), 1);
  const isFull = second !== undefined ? second.rows.length > 0 : !base.isWhole;
  const isKeptSize = ([name, value]: [string, string]): boolean =>
    Number(value) === served && second?.params.get(name) === value && name !== paging.param;
  const param =
    passes.map(({ pages }) => sizeParamIn((pages[1] ?? pages[0]).params)).find(Boolean) ??
    sizeParamIn(start.params) ??
    [...start.params].find(isKeptSize)?.[0];
  if (param === undefined || !start.params.has(param)) {
    // A listing that fitted on one page shows only that pages are at least so large.
    const size = isFull ? served : Math.max(served, 100);
    return {
      api: { limit: { param, default: size, max: size > 1000 ? size : undefined } },
      evidence: { limit: isFull ? 'the size of a full page' : undefined },
    };
  }
  const own = Number(start.params.get(param));
  const unsized: Question = { topic: 'size', changes: { [param]: undefined } };
  const usual = answerTo(seen, unsized)?.pass?.rows.length;
  const cut = `the client asked for ${formatCount(own)} rows and got ${formatCount(served)}`;
  const asked = isFull && own > served ? { max: served, evidence: cut } : askedMax(seen, param, own);
  const max = asked.max ?? (own > 1000 ? own : undefined);
  // A client that takes a short page for the end loses rows to a cap that too few rows could not show.
  const mayBeCapped = !isFull && asked.max === undefined && paging.end === 'short-page' && own > 2 * served;
  const ask = `Does the API give as many as ${formatCount(own)} rows on a page?`;
  return {
    api: {
      limit: {
        param,
        default: usual && usual < base.rows.length ? Math.min(usual, max ?? 1000) : undefined,
        max: mayBeCapped ? oneOf([max ?? 1000, Math.floor(own / 2)], ask) : max,
      },
    },
    evidence: { limit: asked.evidence },
    questions: [...(asked.questions ?? []), unsized],
  };
}

/** What a page past the last row gets, and whether one that lies very deep is refused. */
function inferDepth(seen: Seen, { paging }: Profile): Draft {
  const { base } = seen;
  const size = base.pages[0].rows.length;
  if (!['offset', 'page'].includes(paging.kind) || base.pages.length < 2 || !base.isWhole) return { api: {} };
  const at = (rows: number): Question => {
    const position = paging.kind === 'page' ? Math.ceil(rows / size) + paging.firstPage : rows + paging.firstOffset;
    return { topic: 'far-page', changes: { [paging.param]: String(position) } };
  };
  const [pastEnd, far] = [at(base.rows.length + size), at(FAR)];
  const ended = answerTo(seen, pastEnd);
  if (ended && ended.status >= 400 && ended.status < 500) {
    return {
      api: { paging: { pastEnd: ended.status } as Profile['paging'] },
      evidence: { 'paging.pastEnd': 'asked for a page past the end' },
    };
  }
  if (!ended?.pass || !isRefused(answerTo(seen, far)))
    return { api: {}, questions: where([true, pastEnd], [ended?.pass, far]) };
  const depths = USUAL_WINDOWS.filter((it) => it > base.rows.length);
  const window = depths.find((it) => !answerTo(seen, at(it + 1))?.pass) ?? FAR;
  if (window < FAR && !answerTo(seen, at(window + 1))) return { api: {}, questions: [at(window + 1)] };
  return {
    api: { limit: { window }, traps: ['result-window'] },
    evidence: { 'limit.window': `a page past row ${formatCount(window)} was refused` },
  };
}

export function inferLimits(seen: Seen, profile: Profile): Draft {
  return profile.paging.style === 'none' ? { api: {} } : joined(inferSize(seen, profile), inferDepth(seen, profile));
}
