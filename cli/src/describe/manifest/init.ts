import { InputError, plural, type Row, writeText } from '#shared';
import { commentLines, laidOut, refuseToReplace, writeRows } from '../config/write.js';
import { draftFromManifest, type ManifestDraft } from './draft.js';

const ROWS = 'syncproof-rows';
const BELIEF =
  'The API is simulated as the manifest believes it to be. What the manifest does not settle is written as unknown.';
const NOTHING_SHOWN = 'The real API has settled no unknown. An account with more rows may.';

const leftOutLines = ({ leftOut }: ManifestDraft): string[] =>
  leftOut.map(({ stream, why }) => `  - ${stream} ${why}.`);

/** Writes the config and its rows, and gives the lines to print. `command` runs the connector in place of the CDK's. */
export async function initFromManifest(
  file: string,
  configFile: string,
  command: string[],
  asked?: Row[],
): Promise<string[]> {
  const draft = await draftFromManifest(file, Date.now(), asked);
  const { config, described, leftOut, warnings } = draft;
  if (described.length === 0) {
    const problem = leftOut.length > 0 ? 'has no stream that can be simulated:' : 'has no streams.';
    throw new InputError('no-listing', [`${file} ${problem}`, ...leftOutLines(draft)].join('\n'));
  }
  refuseToReplace([ROWS]);
  const streams: Record<string, object> = {};
  for (const [name, stream] of Object.entries(config.streams)) {
    const data = `${ROWS}/${name}.jsonl`;
    await writeRows(data, stream.data);
    streams[name] = { ...stream, data };
  }
  const untested =
    leftOut.length > 0 ? ['These streams are left out, and are not tested:', ...leftOutLines(draft)] : [];
  const facts = draft.facts.map((it) => `  - ${it}.`);
  const shown = !asked ? [] : facts.length > 0 ? ['The real API has shown this:', ...facts] : [NOTHING_SHOWN];
  const head = [`Made from ${file}, with made-up settings and rows.`, BELIEF, ...shown, ...untested];
  const document = laidOut({ version: 1, ...config, ...(command.length > 0 && { command }), streams });
  await writeText(configFile, commentLines(head) + document.toString({ lineWidth: 120 }));
  const share = `${described.length} of ${plural(described.length + leftOut.length, 'stream')}`;
  return [
    `Wrote ${configFile} for ${share} of ${file}, and made-up rows in ${ROWS}/.`,
    BELIEF,
    ...shown,
    ...untested,
    ...warnings,
  ];
}
