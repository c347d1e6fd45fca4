// A cause is named only from what the client did next. Where that fits no known mistake, nothing is prescribed.
import type { Cause } from '#server/verdict/report.js';
import { escapeRegExp, type Id } from '#shared';
import type { KnownRequest } from './answers/session.js';
import type { Trial } from './plan.js';
import type { Call, Reaction } from './reaction.js';
import type { Difference } from './rows/baseline.js';
import { pathOf, type Step } from './steps.js';

export interface Explanation {
  cause?: Cause;
  /** What the client did, in a sentence. */
  story?: string;
  fix?: string;
}

interface Evidence {
  trial: Trial;
  reaction: Reaction;
  calls: Call[];
  steps: Step[];
}

function finderOf(id: Id): (request: KnownRequest) => boolean {
  const text = escapeRegExp(String(id));
  // A short number stands in many places, so it counts only as the value of an id.
  const pattern = new RegExp(
    /^\d+$/.test(text) ? `"_?(id|key)"\\s*:\\s*"?${text}"?\\s*[,}]` : `["\\n>]${text}["<,]`,
    'i',
  );
  return ({ entry }) => pattern.test(String(entry.exchange.response?.body));
}

/** The attempt that met the fault went on to exit 0. */
function withoutRestart({ trial, reaction }: Evidence): Explanation {
  const { tries, isAnswered } = reaction;
  if (isAnswered) return tries > 1 ? { story: 'It asked again, and got the answer.' } : {};
  const cause = 'lost-in-transit';
  if (tries === 1) return { cause, story: 'It did not ask for that again.', fix: trial.fault.cure };
  const fix = 'When the retries run out, exit non-zero. Do not go on as if the page were empty.';
  return { cause, story: `It asked ${tries} times, and then went on without the answer.`, fix };
}

/** Follows the first missing row through the attempts. */
function afterRestart(id: Id, { trial, reaction, calls, steps }: Evidence): Explanation {
  const holds = finderOf(id);
  const own = steps.filter(({ endpoint }) => endpoint === trial.step.endpoint);
  const holder = [...own, ...steps].find(({ request }) => holds(request));
  if (!holder) return {};
  const listing = calls.filter(({ request, delivered }) => delivered && pathOf(request) === pathOf(holder.request));
  const given = listing.findLast(({ request }) => holds(request));
  // A restart may have been killed too, at a save.
  if (given && given.attempt > reaction.attempt && given.attempt === calls.at(-1)?.attempt) {
    return { cause: 'served-not-kept', story: 'After the restart it was given these rows, and did not keep them.' };
  }
  if (given) {
    return {
      cause: 'served-not-kept',
      story: 'It was given these rows before it stopped, and did not ask for them again.',
      fix: 'Store the rows of a page before the bookmark that points past them, and on a restart add to the stored rows, never replace them.',
    };
  }
  const cause = 'never-served';
  const resumed = listing.find(({ attempt }) => attempt > reaction.attempt);
  if (!resumed) {
    const fix = 'Count a listing as done only once its last page is stored.';
    return { cause, story: 'After the restart it did not go back to the listing that has these rows.', fix };
  }
  if (steps.some(({ request, number }) => number > holder.number && request.key() === resumed.key)) {
    const fix = 'Save the position of the next page only once this page is stored.';
    return { cause, story: 'After the restart it went on from a later page than the one with these rows.', fix };
  }
  if (steps.some(({ request }) => request.key() === resumed.key)) return { cause };
  return {
    cause,
    story: 'After the restart it asked from a bookmark that lay past these rows, which it had not yet been given.',
    fix: 'In mid-listing, save a bookmark only where the rows come in its order, and never past the last row stored. Otherwise save it after the whole listing.',
  };
}

export function explain({ kind, rows, isError }: Difference, evidence: Evidence): Explanation {
  if (!isError) return {};
  const id = rows[0]?.id;
  if (evidence.reaction.ended) return kind === 'missing' && id !== undefined ? afterRestart(id, evidence) : {};
  const { cause, ...told } = withoutRestart(evidence);
  return kind === 'missing' ? { cause, ...told } : told;
}
