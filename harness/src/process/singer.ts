import { clip, getPath, isRow, type Json, objectIn, type Row } from '#shared';
import { SingerTarget } from '../output/singer.js';
import { ending } from './command.js';
import { type Plan, type Protocol, rowsIn, selected, streamsOf } from './protocol.js';
import { isFlag } from './words.js';

const CONFIG = ['--config', '-c'];
const STATE_OR_CATALOG = ['--state', '-s', '--catalog', '--properties', '-p'];

const isRoot = ({ breadcrumb }: Row): boolean => Array.isArray(breadcrumb) && breadcrumb.length === 0;

/** Some taps print a line or two before their catalog. */
function catalogIn(stdout: Buffer): Row | undefined {
  const text = stdout.toString();
  const catalog = objectIn(text.slice(text.search(/^\s*\{/m)));
  return catalog && streamsOf(catalog).length > 0 ? catalog : undefined;
}

/** A stream runs as the tap says that it must, and otherwise incrementally wherever it can. */
function replicationOf(stream: Row, metadata: Row): Row {
  const [validKey] = [metadata['valid-replication-keys']].flat();
  const key = metadata['replication-key'] ?? stream.replication_key ?? validKey;
  const stated = metadata['forced-replication-method'] ?? metadata['replication-method'] ?? stream.replication_method;
  const method = typeof stated === 'string' ? stated : key ? 'INCREMENTAL' : 'FULL_TABLE';
  return { 'replication-method': method, ...(key && method === 'INCREMENTAL' ? { 'replication-key': key } : {}) };
}

/** Old taps look for `selected` in the schema, and newer ones in the metadata, so it is put in both. */
function withSelection(stream: Row, isSelected: boolean): Row {
  const given = rowsIn(stream.metadata);
  const entries = given.some(isRoot) ? given : [{ breadcrumb: [], metadata: {} }, ...given];
  const metadata = entries.map((entry): Row => {
    const own = isRow(entry.metadata) ? entry.metadata : {};
    if (isRoot(entry)) return { ...entry, metadata: { ...own, ...replicationOf(stream, own), selected: isSelected } };
    return own.inclusion === 'unsupported' ? entry : { ...entry, metadata: { ...own, selected: true } };
  });
  if (!isRow(stream.schema)) return { ...stream, metadata };
  const schema: Row = { ...stream.schema, selected: isSelected };
  if (given.length === 0 && isRow(schema.properties)) {
    const select = ([name, field]: [string, Json]) => [name, isRow(field) ? { ...field, selected: true } : field];
    schema.properties = Object.fromEntries(Object.entries(schema.properties).map(select));
  }
  return { ...stream, schema, metadata };
}

const asGiven = (argv: string[]): Plan => ({ command: () => argv });

/** Launchers have short flags too, as in `python -c` and `uv run -p`, so a short one counts only before a JSON file. */
function indexOf(argv: string[], flags: string[]): number {
  return argv.findIndex(
    (word, at) => isFlag(word, flags) && (word.startsWith('--') || /\.json$/i.test(argv[at + 1] ?? '')),
  );
}

export const singer: Protocol = {
  emptyState: {},
  catalogFlags: [],
  asGiven,
  destination: () => new SingerTarget(),

  needsDiscovery(argv) {
    const passesOwn = indexOf(argv, STATE_OR_CATALOG) >= 0 || argv.some((word) => word.includes('{state}'));
    return indexOf(argv, CONFIG) >= 0 && !passesOwn;
  },

  async discover(argv, ask, select) {
    const answer = await ask([...argv, '--discover']);
    const found = answer.code === 0 ? catalogIn(answer.stdout) : undefined;
    if (!found) {
      const lastLine = clip(answer.stderrTail.split('\n').at(-1) ?? '', 300);
      const how = answer.code === 0 ? 'printed no catalog' : `${ending(answer)}${lastLine && ` (${lastLine})`}`;
      return { ...asGiven(argv), note: `With --discover the tap ${how}, so it runs with no catalog and no state.` };
    }
    const parentOf = (stream: Row): Json | undefined =>
      getPath(rowsIn(stream.metadata).find(isRoot), 'metadata.parent-tap-stream-id');
    const streams = streamsOf(found);
    const nameOf = (stream: Row): string => String(stream.tap_stream_id ?? stream.stream);
    const catalogOf = (names: string[]): Row => {
      const chosen = new Set(streams.filter((stream) => names.includes(nameOf(stream))));
      // Many taps refuse to sync a child stream without its parent. A Set's loop also visits what is added in it.
      for (const child of chosen) {
        const parent = streams.find((stream) => parentOf(child) && stream.tap_stream_id === parentOf(child));
        if (parent) chosen.add(parent);
      }
      return { ...found, streams: streams.map((stream) => withSelection(stream, chosen.has(stream))) };
    };
    const names = selected(streams, (stream) => [nameOf(stream), stream.stream], select).map(nameOf);
    // A tap may take both flags and read only the old one, or refuse the old one. Its help is the only sign.
    const help = (await ask([...argv.slice(0, indexOf(argv, CONFIG)), '--help'])).stdout.toString();
    const listed = ['--catalog', '--properties'].filter((flag) => new RegExp(`${flag}(?![\\w-])`).test(help));
    const flags = listed.length > 0 ? listed : ['--catalog'];
    return {
      catalog: catalogOf(names),
      parts: { names, catalogOf },
      command: ({ catalog, state }) => [
        ...argv,
        ...flags.flatMap((flag) => [flag, catalog]),
        ...(state ? ['--state', state] : []),
      ],
    };
  },
};
