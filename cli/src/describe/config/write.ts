// What each kind of init writes: a config, and sample rows beside it.
import { existsSync } from 'node:fs';
import { Document, isMap, isSeq, visit } from 'yaml';
import { InputError, isNumeric, oneLine, printable, type Row, stringifyJson, writeText } from '#shared';

export function refuseToReplace(files: readonly string[]): void {
  const file = files.find((name) => existsSync(name));
  if (file) throw new InputError('exists', `${file} is already there. Move it away, or run init in another folder.`);
}

export const writeRows = (file: string, rows: Row[]): Promise<void> =>
  writeText(file, rows.map((row) => `${stringifyJson(row)}\n`).join(''));

export const commentLines = (notes: string[]): string => notes.map((it) => `# ${oneLine(printable(it))}\n`).join('');

/** A line for each key of a profile, and for each of its filters and side calls. */
export function laidOut(config: unknown): Document {
  const plain = (_: unknown, value: unknown): unknown =>
    isNumeric(value) && typeof value === 'object' ? Number(value) : value;
  const document = new Document(config, plain, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, path) {
      const keys = path.flatMap((it) => ('key' in it ? String(it.key) : []));
      const isNamed = (keys[0] === 'streams' || keys[0] === 'files') && keys.length <= 2;
      const isOpen = keys.length === 0 || keys.at(-1) === 'api' || isNamed;
      node.flow = !isOpen && !(isSeq(node) && keys.at(-2) === 'api' && node.items.some(isMap));
    },
  });
  return document;
}
