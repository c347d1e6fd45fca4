// Runs the user's client on the config that was just written.
import { otherReadings, type Play, type ScenarioResult } from '#harness/check/each-way.js';
import { playScenario } from '#harness/check/run-scenario.js';
import { withCommand } from '#harness/run/process-harness.js';
import type { Params } from '#recordings/traffic/calls.js';
import { LONG_HISTORY } from '#server/scenarios/core.js';
import type { ScenarioInput } from '#server/scenarios/schema.js';
import type { SourceOptions } from '#server/simulator/options.js';
import type { Source } from '#server/source/source.js';
import { isNotDescribed } from '#server/verdict/notes.js';
import type { Finding } from '#server/verdict/report.js';
import { InputError, someOf } from '#shared';
import { discover } from '../check/discover.js';
import type { CheckFlags } from '../check/flags.js';
import { checkSettings } from '../check/settings.js';
import type { Stream } from '../describe/init/streams.js';
import { counterpartOf } from '../describe/init/twins.js';

/** `baseline`, and a second run. That one is not judged: it only shows how the client asks for what is new. */
const SCENARIO: ScenarioInput = { name: 'baseline', runs: [{ writes: LONG_HISTORY }, { writes: [{ insert: 20 }] }] };
const PAGES = 3.5;

export interface Tested {
  /** Why the client does not pass, where it does not. */
  problem?: string;
  /** Set where that is the draft's fault. */
  differs?: string;
  /** The parameters that the draft did not know, by listing. */
  unseen: Map<number, Params>;
}

function unseenIn({ journal }: Source, found: Stream[]): Tested['unseen'] {
  const unseen: Tested['unseen'] = new Map();
  for (const { error, url, stream } of journal.entries) {
    const name = error?.code === 'unknown-parameter' && /"(.+?)"/.exec(error.message)?.[1];
    const value =
      name &&
      url
        .split(/[?&]/)
        .find((pair) => pair.startsWith(`${name}=`))
        ?.slice(name.length + 1);
    const index = (found.find((it) => it.name === stream) ?? found[0])?.family.listing.first.index;
    if (name && value && index !== undefined) unseen.set(index, new Map(unseen.get(index)).set(name, value));
  }
  return unseen;
}

const firstLoss = ({ report }: ScenarioResult): Finding | undefined =>
  report.findings.find(({ severity, run }) => severity === 'error' && run === 1);

/** A client that is right for some answer to the draft's questions is not to blame. `check` will ask for the answer. */
async function firstLoadPassing(options: SourceOptions, play: Play): Promise<ScenarioResult | undefined> {
  for (const each of otherReadings(options)) {
    const result = await play(each);
    if (!result.error && !firstLoss(result)) return result;
  }
  return undefined;
}

/** `flags` are those of init that check has too. */
export async function testClient(found: Stream[], flags: Partial<CheckFlags>, signal: AbortSignal): Promise<Tested> {
  try {
    const settings = await checkSettings([], flags);
    const page = found[0]?.seen.base.pages[0].rows.length ?? 0;
    const rows = settings.source.streams ? undefined : Math.min(2400, Math.max(60, Math.ceil(PAGES * page)));
    const options = { ...settings.source, scenario: SCENARIO, rows };
    const { source, report, error } = await withCommand({ ...settings, startsClean: true }, async (harness) => {
      await discover(harness, settings, signal);
      const play: Play = (each) =>
        harness.startingClean(() => playScenario(each, harness, { ...settings.rules, maxRestarts: 0, signal }));
      const first = await play(options);
      return (firstLoss(first) && (await firstLoadPassing(options, play))) || first;
    });
    const unseen = unseenIn(source, found);
    const wrong = firstLoss({ source, report });
    const problem = error?.message ?? wrong?.message;
    const refused = source.journal.entries.find((it) => it.run === 1 && it.error && isNotDescribed(it.error.code));
    const frozen = found.flatMap((it) => it.frozen);
    if (wrong?.stream && (wrong.mistake === 'no-output' || wrong.kind === 'unread-stream')) {
      return {
        problem,
        unseen,
        differs: `The client has no output for the stream ${wrong.stream}. Give the stream the client's own name for it, or delete it.`,
      };
    }
    if (!wrong || report.requests === 0 || wrong.mistake === 'no-output' || error) return { problem, unseen };
    if (refused) return { problem: `${refused.method} ${refused.url} was refused: ${refused.error?.message}`, unseen };
    if (wrong.kind === 'stuck')
      return { problem, unseen, differs: 'The client ran to its end on the API, and does not on this config.' };
    const own = found.find(({ name }) => name === wrong.stream);
    const other = own && wrong.kind === 'missing' && counterpartOf(own, found);
    if (other) {
      const differs = `The client fails baseline. No id was in both ${own.name} and ${other.name}, which it may depend on, and the config numbers each stream by itself. If they list one table, make one of them an entry of the other's api.also.`;
      return { problem, unseen, differs };
    }
    const differs = `The client fails baseline, and may depend on ${someOf(frozen, 3)}, which the API changes from page to page and the config does not.`;
    return { problem, unseen, differs: frozen.length > 0 && wrong.kind === 'missing' ? differs : undefined };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { problem: error.message, unseen: new Map() };
  }
}
