import { getPath, InputError, type Json, type Row } from '#shared';
import { AirbyteDestination, airbyteMessages, configIn, errorIn, listOf } from '../output/airbyte.js';
import { ending } from './command.js';
import { EMPTY_CONFIG, type Plan, type Protocol, selected, streamsOf } from './protocol.js';
import { hasFlag, isFlag } from './words.js';

const CATALOG = ['--catalog'];
/** The flags that stand after `read` or `discover`. */
const FLAGS = ['--config', '--state', ...CATALOG, '--manifest-path', '--components-path', '--debug'];

/** The user may have typed `read`, or left it out. A source with nothing to configure still needs a config. */
function withVerb(argv: string[], verb: string): string[] {
  const firstFlag = argv.findIndex((word) => isFlag(word, FLAGS));
  const at = firstFlag < 0 ? argv.length : firstFlag;
  const program = argv.slice(0, argv[at - 1] === 'read' ? at - 1 : at);
  return [...program, verb, ...argv.slice(at), ...(hasFlag(argv, ['--config']) ? [] : ['--config', EMPTY_CONFIG])];
}

function withoutState(argv: string[]): string[] {
  return argv.filter((word, index) => !isFlag(word, ['--state']) && argv[index - 1] !== '--state');
}

function plan(argv: string[], catalog?: Json): Plan {
  return {
    catalog,
    command: (files) => [
      ...withVerb(argv, 'read'),
      ...(catalog ? ['--catalog', files.catalog] : []),
      ...(files.state && !hasFlag(argv, ['--state']) ? ['--state', files.state] : []),
    ],
  };
}

/** Incremental where the stream can be, as a careful user of the platform would set it up. */
function configured(stream: Row): Row {
  const cursor = listOf(stream.default_cursor_field);
  const key = listOf(stream.source_defined_primary_key);
  const modes = listOf(stream.supported_sync_modes);
  const hasCursor = cursor.length > 0 || stream.source_defined_cursor === true || !modes.includes('full_refresh');
  const isIncremental = modes.includes('incremental') && hasCursor;
  return {
    stream,
    sync_mode: isIncremental ? 'incremental' : 'full_refresh',
    destination_sync_mode: isIncremental ? (key.length > 0 ? 'append_dedup' : 'append') : 'overwrite',
    cursor_field: cursor,
    primary_key: key,
  };
}

export const airbyte: Protocol = {
  emptyState: [],
  catalogFlags: CATALOG,
  asGiven: (argv) => plan(argv),
  destination: (catalog) => new AirbyteDestination(catalog),
  configIn: (stdout) =>
    airbyteMessages(stdout)
      .map(({ message }) => configIn(message))
      .findLast(Boolean),
  needsDiscovery: (argv) => !hasFlag(argv, CATALOG),

  async discover(argv, ask, select) {
    const answer = await ask(withVerb(withoutState(argv), 'discover'));
    const messages = airbyteMessages(answer.stdout).map(({ message }) => message);
    const announced = messages.findLast(({ type }) => type === 'CATALOG');
    const streams = streamsOf(getPath(announced, 'catalog'));
    if (answer.code !== 0 || streams.length === 0) {
      const how = answer.code === 0 ? 'printed no CATALOG with a stream' : ending(answer);
      const said = [...new Set(messages.flatMap(errorIn)), answer.stderrTail].join('\n');
      throw new InputError('no-catalog', `With "discover", the Airbyte source ${how}.\n${said}`.trim());
    }
    const chosen = selected(streams, ({ name, namespace }) => [name, `${namespace}.${name}`], select);
    const nameOf = ({ name, namespace }: Row): string => `${namespace}.${name}`;
    const catalogOf = (names: string[]): Row => ({
      streams: chosen.filter((it) => names.includes(nameOf(it))).map(configured),
    });
    const names = chosen.map(nameOf);
    return { ...plan(argv, catalogOf(names)), parts: { names, catalogOf } };
  },
};
