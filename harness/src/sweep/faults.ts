// The names under which a sweep tries the faults of the registry.
import type { WireFaultInput } from '#server/faults/index.js';
import type { Reply } from '#wire/handler.js';
import type { Step } from './steps.js';

export interface SweepFault {
  name: string;
  /** Completes "When GET /orders …". */
  happened: string;
  spec: WireFaultInput | ((step: Step) => WireFaultInput);
  /** It strikes each retry of its request too, until the attempt ends. */
  lasts?: boolean;
  /** For a wrong 200 in JSON: its body. It keeps the true headers, since a client may rely on their links or quota. */
  body?(step: Step): string;
  /** What a client that took this fault for an answer should do. A kill is no answer, and has none. */
  cure?: string;
  /** Every endpoint gets it, since it tells one way of handling failure from another. */
  isProbe?: boolean;
  /** Only with `--all`. */
  optional?: boolean;
  /** It strikes after a delay, so it may come too late, and no two tries are quite the same. */
  isTimed?: boolean;
  /** It takes seconds, however the client deals with it. */
  isSlow?: boolean;
  /** False where the fault would change nothing, or no client could tell it from a true answer. */
  fits?(step: Step): boolean;
}

const opening = ({ body }: Reply): string => body.toString('utf8', 0, 200).trimStart();
const isHtml = (reply: Reply): boolean => /^<(!doctype html|html)/i.test(opening(reply));
const isJson = (reply: Reply): boolean => /^[[{]/.test(opening(reply));
const hasBody = ({ reply }: Step): boolean => reply.status < 300 && reply.body.length > 1;

/** An empty CSV or JSON Lines file is a true way to say that there are no rows. */
function isDocument({ reply }: Step): boolean {
  return /^[[{<]/.test(opening(reply)) && !/ndjson|jsonl|json-seq|csv/i.test(String(reply.headers['content-type']));
}

const ON_ERRORS = 'Retry the request, or exit non-zero. An error is neither an empty page nor the end of a listing.';
const ON_BODIES = 'Treat a body that does not arrive whole as a failure: retry the request, or exit non-zero.';
const ON_SHAPES = 'Check that a 200 has the shape that you expect. If it has not, retry the request or exit non-zero.';

function refusal(status: number): SweepFault {
  return {
    name: `error-${status}`,
    happened: `got a ${status} in the middle of its listing`,
    spec: { fault: 'error', status },
    cure: `A ${status} after the first page is not the end of the listing. Retry the request, or exit non-zero.`,
    isProbe: status !== 401,
    fits: ({ page, truly }) => page > 1 && !truly.endsWith.has(status),
  };
}

/** The likeliest to show a loss come first. */
const USUAL: SweepFault[] = [
  { name: 'cut-body', happened: 'was cut', spec: { fault: 'truncate' }, cure: ON_BODIES, fits: hasBody },
  {
    name: 'keeps-failing',
    happened: 'kept failing',
    spec: { fault: 'error', status: 503 },
    lasts: true,
    cure: ON_ERRORS,
    isProbe: true,
  },
  { name: 'kill-in-flight', happened: 'was in flight at a kill', spec: { fault: 'kill' }, isProbe: true },
  {
    name: 'empty-object-200',
    happened: 'got a 200 that was {}',
    spec: { fault: 'bad-200', body: 'no-records' },
    body: () => '{}',
    cure: ON_SHAPES,
    isProbe: true,
    fits: (it) => hasBody(it) && isDocument(it) && isJson(it.reply) && !it.truly.omitsLists,
  },
  {
    name: 'graphql-errors',
    happened: 'got a 200 with errors and no data',
    spec: { fault: 'bad-200', body: 'error' },
    body: () => '{"data":null,"errors":[{"message":"Something went wrong while executing your query."}]}',
    cure: 'Read "errors" in each GraphQL answer. If there are any, retry the request or exit non-zero.',
    isProbe: true,
    fits: (it) => hasBody(it) && it.request.isGraphql,
  },
  {
    name: 'job-failed',
    happened: 'said that its job had failed',
    spec: { fault: 'bad-200', body: 'error' },
    body: ({ failedJob }) => String(failedJob),
    cure: 'A job that failed is not a job with no rows. Start it again, or exit non-zero.',
    isProbe: true,
    fits: ({ failedJob }) => failedJob !== undefined,
  },
  { name: 'error-500', happened: 'got a 500', spec: { fault: 'error', status: 500 }, cure: ON_ERRORS },
  refusal(404),
  refusal(403),
  {
    name: 'keeps-resetting',
    happened: 'kept being reset',
    spec: { fault: 'drop' },
    lasts: true,
    cure: ON_ERRORS,
    isProbe: true,
  },
  {
    name: 'keeps-throttling',
    happened: 'kept getting a 429',
    spec: { fault: 'throttle', refusals: 1 },
    lasts: true,
    cure: 'Wait as Retry-After says, and then ask for the same page again.',
  },
  {
    name: 'kill-after-answer',
    happened: 'was followed by a kill',
    spec: ({ quietMs }) => ({ fault: 'kill', afterMs: Math.min(10_000, Math.max(1, Math.round(quietMs / 2))) }),
    isTimed: true,
  },
  { name: 'reset', happened: 'was reset', spec: { fault: 'drop' }, cure: ON_ERRORS },
  {
    name: 'throttle-429',
    happened: 'got a 429',
    spec: { fault: 'throttle', refusals: 1 },
    cure: 'Wait as Retry-After says, and then ask for the same page again.',
  },
  {
    name: 'reset-mid-body',
    happened: 'was reset within its body',
    spec: { fault: 'drop', when: 'mid-body' },
    cure: ON_BODIES,
    fits: hasBody,
  },
  {
    name: 'html-200',
    happened: 'got a 200 that was an HTML page',
    spec: { fault: 'bad-200', body: 'html' },
    cure: ON_SHAPES,
    isProbe: true,
    fits: (it) => hasBody(it) && !isHtml(it.reply),
  },
  {
    name: 'empty-200',
    happened: 'got a 200 with an empty body',
    spec: { fault: 'bad-200', body: 'empty' },
    body: () => '',
    cure: ON_SHAPES,
    fits: (it) => hasBody(it) && isDocument(it) && !it.truly.omitsBodies,
  },
  {
    name: 'html-502',
    happened: 'got a 502 that was an HTML page',
    spec: { fault: 'error', status: 502, html: true },
    cure: ON_ERRORS,
  },
  refusal(401),
  {
    name: 'no-answer',
    happened: 'got no answer',
    spec: { fault: 'hold' },
    cure: 'A timeout is a failure, and not the end of a listing. Retry the request, or exit non-zero.',
    isSlow: true,
  },
];

/** These last under names of their own, or cannot last: a kill ends the attempt, and a failed job is not asked again. */
const NO_LASTING_FORM = /^(keeps-|kill-|job-failed|reset$|throttle-429)/;

export const SWEEP_FAULTS: SweepFault[] = [
  ...USUAL,
  ...USUAL.filter(({ name }) => !NO_LASTING_FORM.test(name)).map((fault) => ({
    ...fault,
    name: `${fault.name}-lasting`,
    happened: `${fault.happened} at each try`,
    lasts: true,
    isProbe: false,
    optional: true,
  })),
];
