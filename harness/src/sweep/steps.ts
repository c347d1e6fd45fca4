import { endpointsOf } from '#recordings/traffic/endpoints.js';
import { failedJobs } from '#recordings/traffic/jobs.js';
import { pageNumbers } from '#recordings/traffic/pages.js';
import { groupBy } from '#shared';
import type { ApiRequest, Reply } from '#wire/handler.js';
import type { Answer, KnownRequest } from './answers/session.js';

/** An answer, what the client sent for it, and when it was given. */
export interface Served extends Answer {
  incoming: ApiRequest;
  at: number;
}

/** What an endpoint is seen to answer with no fault. No client could tell the same answer, as a fault, from the truth. */
interface TrueAnswers {
  /** Where it has no rows, it leaves its list out. */
  omitsLists: boolean;
  omitsBodies: boolean;
  /** The error statuses that it gives past the last page of a listing. */
  endsWith: Set<number>;
}

/** One request of the reference. */
export interface Step {
  request: KnownRequest;
  incoming: ApiRequest;
  /** The true answer. */
  reply: Reply;
  /** Its place in the reference, from 1. */
  number: number;
  /** The second run starts from what the first has left. */
  run: number;
  /** Its method and path, with the ids folded out. */
  endpoint: string;
  /** Its place in its listing, from 1. */
  page: number;
  /** How often that run had made the same request before. */
  repeat: number;
  /** How long the client worked after this answer, until its next request or its end. */
  quietMs: number;
  truly: TrueAnswers;
  /** Where the answer says that a job has succeeded: its body, had the job failed. */
  failedJob?: string;
}

export const pathOf = ({ url }: KnownRequest): string => url.replace(/\?.*/s, '');

export const isAnswered = ({ reply }: { reply: Reply }): boolean => reply.status < 400 && !reply.delivery;

function trueAnswersOf(steps: Omit<Step, 'truly'>[]): TrueAnswers {
  const bodies = steps.flatMap(({ reply }) => (reply.status < 300 && !reply.delivery ? [reply.body] : []));
  const isObject = (body: Buffer): boolean => /^\s*\{/.test(body.toString('latin1', 0, 20));
  const listless = bodies.filter((body) => isObject(body) && !body.includes('['));
  const isList =
    steps.some(({ page }) => page > 1) || bodies.some((it) => /\[\s*\{/.test(it.toString('latin1', 0, 200)));
  return {
    omitsLists: listless.some((body) => !body.includes('"') || (isList && listless.length < bodies.length)),
    omitsBodies: bodies.some(({ length }) => length === 0),
    endsWith: new Set(steps.flatMap(({ page, reply }) => (page > 1 && reply.status >= 400 ? reply.status : []))),
  };
}

/** The requests of a client's runs, one after the other. */
export function stepsOf(runs: { served: Served[]; endedAt: number }[]): Step[] {
  const endpoints = endpointsOf(runs.flatMap(({ served }) => served.map(({ request }) => request.entry)));
  let number = 0;
  const steps = runs.flatMap(({ served, endedAt }, index) => {
    const asked = served.map((it) => ({ ...it, endpoint: endpoints[number++] as string, number }));
    const pages = pageNumbers(
      asked.map(({ request, reply, endpoint }) => ({ url: request.url, parts: request.entry.parts, reply, endpoint })),
    );
    const jobs = failedJobs(served.map(({ request, reply }) => ({ key: request.key(), reply })));
    const counts = new Map<string, number>();
    return asked.map(({ request, incoming, reply, endpoint, number, at }, place) => {
      const repeat = counts.get(request.key()) ?? 0;
      counts.set(request.key(), repeat + 1);
      const quietMs = (served[place + 1]?.at ?? endedAt) - at;
      const [page, failedJob] = [pages[place] as number, jobs[place]];
      return { request, incoming, reply, number, run: index + 1, endpoint, page, repeat, quietMs, failedJob };
    });
  });
  const byEndpoint = groupBy(steps, ({ endpoint }) => endpoint);
  const truths = new Map([...byEndpoint].map(([endpoint, own]) => [endpoint, trueAnswersOf(own)]));
  return steps.map((step) => ({ ...step, truly: truths.get(step.endpoint) as TrueAnswers }));
}
