// From traffic to a config on disk that has been tried.
import { rm } from 'node:fs/promises';
import { doubtOfHeld } from '#harness/network/gate.js';
import { type Exchange, originsOf } from '#recordings/messages/exchange.js';
import type { RedactionOptions } from '#recordings/redaction/names.js';
import { redactor } from '#recordings/redaction/redactor.js';
import { storable } from '#recordings/save.js';
import { plural, type Row, writeText } from '#shared';
import type { CheckFlags } from '../check/flags.js';
import { CONFIG_FILES } from '../describe/config/setup.js';
import { refuseToReplace, writeRows } from '../describe/config/write.js';
import { where } from '../describe/init/draft.js';
import { type Inferred, inferProfile } from '../describe/init/infer.js';
import type { Known } from '../describe/init/streams.js';
import { type ClientChoice, inferredConfig } from '../describe/init/template.js';
import { repliesOf } from './ask.js';
import type { Traffic } from './live.js';
import { namesInOutput } from './output-names.js';
import { type Tested, testClient } from './self-test.js';

const [CONFIG] = CONFIG_FILES;
/** A client shows one unknown parameter at a time, since the first refusal stops it. */
const MOST_AMENDMENTS = 3;
const samplesFile = (stream = 'rows'): string => `syncproof.${stream}.jsonl`;

export interface Drafting {
  /** What the traffic is called in messages. */
  origin: string;
  known: Known;
  redaction: RedactionOptions;
  client: ClientChoice;
  checkFlags: Partial<CheckFlags>;
  signal: AbortSignal;
}

export interface Outcome {
  lines: string[];
  /** Whether the config reproduces its evidence. */
  isSound: boolean;
  /** Whether the config has a command that the user did not give. */
  hasCommand?: boolean;
}

async function writeSamples({ samples, streams = {} }: Inferred): Promise<{ path: string; rows: Row[] }[]> {
  const tables: [string | undefined, Row[]][] = samples
    ? [[undefined, samples]]
    : Object.entries(streams).map(([name, { data = [] }]) => [name, data]);
  const files = tables.filter(([, rows]) => rows.length > 0).map(([name, rows]) => ({ path: samplesFile(name), rows }));
  refuseToReplace(files.map(({ path }) => path));
  for (const { path, rows } of files) await writeRows(path, rows);
  return files;
}

const listed = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [`\n${heading}`, ...items.map((it) => `  - ${it}`)] : [];

function verdictOn({ api: { differs } }: Inferred, tested: Tested | undefined): string[] {
  const replayed = differs
    ? `\nThe config does not behave as the API did. ${differs}\nUntil you mend that and delete api.differs, every verdict of check is inconclusive.`
    : '\nThe simulation answers the recorded requests as the API did.';
  if (!tested) return [replayed];
  return [
    replayed,
    tested.problem
      ? `The client does not pass baseline on it: ${redactor.text(tested.problem)}`
      : 'The client passes baseline on it.',
  ];
}

function evidenceIn({ recording, asked }: Traffic, redaction: RedactionOptions): { exchanges: Exchange[] } & Known {
  // What init writes must hold no more than a recording would. The answers are redacted with the client's, so that equal values stay equal.
  const all = [...recording.exchanges, ...asked.map(({ exchange }) => exchange)];
  const redacted = storable({ ...recording, exchanges: all }, redaction).exchanges;
  const exchanges = redacted.slice(0, recording.exchanges.length);
  const replies = repliesOf(
    asked.map((it, at) => ({ ...it, exchange: redacted[exchanges.length + at] ?? it.exchange })),
  );
  return { exchanges, replies };
}

/** The profile of each listing in the traffic. */
export function profilesIn(traffic: Traffic, redaction: RedactionOptions): Row[] {
  const { exchanges, replies } = evidenceIn(traffic, redaction);
  return inferProfile(exchanges, 'The run', { replies }).found.map(({ api, path }) => ({ ...api, path }) as Row);
}

export async function draftConfig(traffic: Traffic, drafting: Drafting): Promise<Outcome> {
  const { recording, notes } = traffic;
  const { origin, redaction, checkFlags, signal } = drafting;
  const { exchanges, replies } = evidenceIn(traffic, redaction);
  const unseen: Tested['unseen'] = new Map();
  let names: Known['names'];
  const basePath = new URL(recording.upstream).pathname.replace(/\/$/, '') || undefined;
  const [held] = exchanges.flatMap(({ request, response }) => doubtOfHeld(request, response) ?? []);
  const infer = (): Inferred => {
    const inferred = inferProfile(exchanges, origin, { ...drafting.known, basePath, replies, unseen, names });
    if (held)
      inferred.api.differs ??= `${held.reason} ${held.settle} If no row depends on it, there is nothing to mend.`;
    return inferred;
  };
  const hosts = originsOf(exchanges).flatMap((it) => (it.startsWith('https:') ? [new URL(it).host] : []));
  const client = { hosts, ...drafting.client };
  const write = (inferred: Inferred): Promise<void> => writeText(CONFIG, inferredConfig(inferred, samplesFile, client));

  let inferred = infer();
  let samples = await writeSamples(inferred);
  await write(inferred);
  let tested: Tested | undefined;
  for (let round = 0; client.command?.length && !inferred.api.differs; round++) {
    tested = await testClient(inferred.found, checkFlags, signal);
    signal.throwIfAborted();
    if (tested.problem && inferred.streams && !names) {
      names = await namesInOutput(inferred.found, checkFlags, signal);
      if (inferred.found.some(({ name, family }) => (names?.get(family.listing.first.index) ?? name) !== name)) {
        await Promise.all(samples.map(({ path }) => rm(path)));
        inferred = infer();
        samples = await writeSamples(inferred);
        await write(inferred);
        continue;
      }
    }
    for (const [listing, params] of tested.unseen)
      unseen.set(listing, new Map([...(unseen.get(listing) ?? []), ...params]));
    const amended = tested.unseen.size > 0 && round < MOST_AMENDMENTS ? infer() : inferred;
    if (inferredConfig(amended, samplesFile, client) === inferredConfig(inferred, samplesFile, client)) break;
    inferred = amended;
    await write(inferred);
  }
  if (tested?.differs) {
    inferred.api.differs = tested.differs;
    await write(inferred);
  }
  const gaps = where([
    tested?.unseen.size,
    'The client sends a parameter that the config does not describe. Scenarios that need it will be inconclusive.',
  ]);
  const written = samples.map(({ path, rows }) => `${path} with ${plural(rows.length, 'row')}`).join(', ');
  return {
    isSound: !inferred.api.differs && !tested?.problem,
    lines: [
      `Wrote ${CONFIG} from ${inferred.summary}.`,
      `Wrote ${written}. Credentials and personal details in them are replaced.`,
      ...listed('Not known, so check tries each answer:', inferred.asks),
      ...listed('Worth knowing:', [...notes, ...inferred.notes, ...gaps]),
      ...verdictOn(inferred, tested),
    ],
  };
}
