import { isMap, isNode, isSeq } from 'yaml';
import { isRow, oneLine, PRESETS, type PresetName, printable, stringifyJson } from '#shared';
import { commentLines, laidOut } from '../config/write.js';
import type { Draft } from './draft.js';
import type { Inferred } from './infer.js';

const HEAD = `# With \`command\` set, run: syncproof check
version: 1
`;

const OWN_API = `# Or describe your own. With a preset, give only the keys that differ.
# api:
#   path: /v1/orders
#   paging: { style: cursor, param: cursor } # or tuple, last-id, offset, page, link, next-url
#   limit: { param: limit, default: 50, max: 200 }
#   response: { records: data, next: next_cursor }
#   fields: { id: id, modified: updated_at }
#   filters:
#     - { param: updated_since, field: updated_at, op: gte }
#   clock: wall

# A few of your rows, as JSON, JSON Lines or CSV. Scenarios grow them into as many as they need.
# data: rows.jsonl
`;

/** What the user told init of their client. */
export interface ClientChoice {
  command?: string[];
  output?: string;
  /** The hosts that it has built in, and may have to be intercepted. */
  hosts?: string[];
  /** Whether it was run with those hosts intercepted. */
  isIntercepted?: boolean;
  allowHost?: string[];
  ignoreHost?: string[];
}

const setting = (key: string, value: unknown): string => `${key}: ${JSON.stringify(value)}`;

/** A client that takes {url} needs no interception, and any other may have its host built in. */
function interceptLine({ command = [], hosts = [], isIntercepted }: ClientChoice): string {
  const mayNeed = hosts.length > 0 && command.length > 0 && !command.some((word) => /\{(url|host)\}/.test(word));
  return (
    ((isIntercepted ?? mayNeed) ? '' : '# ') + setting('intercept', hosts.length > 0 ? hosts : ['api.example.com'])
  );
}

const hostLines = ({ allowHost, ignoreHost }: ClientChoice): string[] =>
  Object.entries({ allowHost, ignoreHost }).flatMap(([key, hosts]) => (hosts ? [setting(key, hosts)] : []));

const clientLines = ({
  command,
  output = '{dir}/records.jsonl',
  ...rest
}: ClientChoice): string => `# Your client. It runs without a shell. The API's base URL is {url}, which is also in SYNCPROOF_URL.
# {dir} is a folder that starts empty for each scenario. Put quotes around a value that starts with {.
${command?.length ? setting('command', command) : '# command: python3 sync.py --url {url} --out {dir}/records.jsonl'}

# For a client that has its host built in, and so cannot call {url}.
${[interceptLine({ command, ...rest }), ...hostLines(rest)].join('\n')}

# Where it leaves its rows: a JSON, CSV, Parquet, SQLite or DuckDB file, a folder, singer, airbyte, or dump:COMMAND.
${setting('output', output)}

# Variables to set and files to write for it.
# env:
#   API_URL: "{url}"
# files:
#   "{dir}/config.json": { api_url: "{url}" }

# The core scenarios run unless you name some. \`syncproof scenarios\` lists them.
# scenarios: [baseline, tied-ticks]

# Failures that you accept for now, each with its reason.
# knownFailures:
#   hard-values: Long integers are rounded.
`;

export function plainConfig(client: ClientChoice, preset: PresetName = 'default'): string {
  const api = `# The shape of the API: ${Object.keys(PRESETS).join(', ')}.\npreset: ${preset}\n`;
  return [HEAD, api, OWN_API, clientLines(client)].join('\n');
}

const UNKNOWNS = `# Where a value is { unknown: [...] }, check tries each one that could change a verdict. Write the true one in its place.
`;

/** Leaves out what is undefined, and any object that has nothing else. */
function said(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(said);
  if (!isRow(value)) return value;
  const members = Object.entries(value).map(([key, it]) => [
    key,
    ['body', 'extra', 'item'].includes(key) ? it : said(it),
  ]);
  return Object.fromEntries(
    members.filter(([key, it]) => it !== undefined && (key === 'body' || stringifyJson(it) !== '{}')),
  );
}

/** The keys, each with its evidence at the end of its line. */
function linesOf(keys: object, drafts: [at: string[], evidence: Draft['evidence']][]): string {
  const document = laidOut(said(keys));
  for (const [at, evidence] of drafts) {
    for (const [path, words] of Object.entries(evidence ?? {})) {
      const [key = '', member = ''] = path.split('.');
      const node = document.getIn([...at, key, ...(/^\d+$/.test(member) ? [Number(member)] : [])], true);
      if (!words || !isNode(node) || (member && isMap(node) && !/^\d+$/.test(member) && !node.has(member))) continue;
      const place = isSeq(node) && !node.flow ? 'commentBefore' : 'comment';
      node[place] = `${node[place] ? `${node[place]};` : ''} ${oneLine(printable(words))}`;
    }
  }
  return document.toString({ lineWidth: 120 });
}

/** `dataFile` names the file of a stream's samples, or with no name, that of the one listing's. */
export function inferredConfig(
  { api, evidence, streams, notes, asks }: Inferred,
  dataFile: (stream?: string) => string,
  client: ClientChoice,
): string {
  const comments = commentLines(notes) + (asks.length > 0 ? UNKNOWNS : '');
  const named = Object.entries(streams ?? {});
  const own = named.map(([name, { evidence: _, ...it }]) => [
    name,
    { ...it, data: it.data?.length ? dataFile(name) : undefined },
  ]);
  const rows = streams
    ? linesOf(
        { streams: Object.fromEntries(own) },
        named.map(([name, it]) => [['streams', name, 'api'], it.evidence]),
      )
    : `data: ${dataFile()}\n`;
  const naming = streams ? '# Each stream must have the name that your client gives its table or stream.\n' : '';
  const data = `# Sample rows from the API. Scenarios grow them into as many as they need.\n${naming}${rows}`;
  const output = client.output ?? (streams && '{dir}/{stream}.jsonl');
  return [HEAD, comments + linesOf({ api }, [[['api'], evidence]]), data, clientLines({ ...client, output })].join(
    '\n',
  );
}
