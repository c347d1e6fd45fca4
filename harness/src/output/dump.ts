import { clip, decodeText, InputError } from '#shared';
import { Capture } from './capture.js';
import { parseCsvOutput } from './file.js';
import { emptyStore, type Store, type Table } from './store.js';
import { parseJsonRows } from './text/json.js';
import { parseJsonLines } from './text/json-lines.js';
import { NO_ROWS, type Rows } from './text/rows.js';

/** Runs a command with its placeholders replaced. */
export type RunCommand = (
  argv: string[],
  options: { onStdout(chunk: Buffer): void; signal: AbortSignal },
) => Promise<{ code: number | null; signal: string | null; stderrTail: string }>;

const DUMP_SECONDS = 120;
const MISSING = /no such table|does(?: not|n't) exist/i;
/** These mean that the command is wrong. Taken for "no rows", they would blame the client. */
const MISSING_SOMETHING_ELSE = /(?:^|\s)(column|role|user|function|operator|type|database) .* does(?: not|n't) exist/i;

function saysNoTable(stderr: string): boolean {
  // DuckDB's words for a missing file name the database too.
  return MISSING.test(stderr) && (!MISSING_SOMETHING_ELSE.test(stderr) || /database does not exist/.test(stderr));
}

function parseDump(text: string, name: string, idColumn: string | undefined): Rows {
  // For no rows, an aggregate gives null and DuckDB 1.5 prints `[{]`.
  if (['null', '[{]'].includes(text.trim())) return NO_ROWS;
  if (/^\s*\{/.test(text)) return parseJsonLines(text, name);
  if (/^\s*\[/.test(text)) return parseJsonRows(text, name, idColumn);
  return parseCsvOutput(text, name, idColumn);
}

export async function openDump(argv: string[], expand: (text: string) => string, run: RunCommand): Promise<Store> {
  const command = clip(argv.map(expand).join(' '), 200);
  const origin = `The output of \`${command}\``;
  const capture = new Capture(origin);
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(), DUMP_SECONDS * 1000);
  const onStdout = (chunk: Buffer): void => {
    capture.add(chunk);
    if (capture.excess) stop.abort();
  };
  const { code, signal, stderrTail } = await run(argv, { onStdout, signal: stop.signal }).finally(() =>
    clearTimeout(deadline),
  );
  const printed = capture.take();
  if (code === 0) {
    const read = async (idColumn?: string): Promise<Table> => {
      const rows = parseDump(decodeText(printed, origin), origin, idColumn);
      return { ...rows, origin, kind: 'snapshot', untyped: true };
    };
    return { tables: [{ name: 'records', read }], whyNo: () => `${origin} is one table.` };
  }
  if (code !== null && saysNoTable(stderrTail)) return emptyStore(`The dump command said: ${clip(stderrTail, 200)}`);
  const ending = stop.signal.aborted ? `took more than ${DUMP_SECONDS} seconds` : `ended with ${signal ?? code}`;
  throw new InputError('bad-output', `The dump command \`${command}\` ${ending}.\n${stderrTail}`.trim());
}
