import { getPath, type Json, type Profile, type Row, withPath } from '#shared';
import { editableLeaves, type Leaf, reservedFields } from './fields.js';
import { UUID } from './ids.js';

/** Three different ids that a cast to a number makes into one. */
const PADDED_IDS = ['007', '0007', '7'];
const BIG_INTEGERS = [9007199254740993n, 1234567890123456789n];
const TEXTS = ['line\u2028and\u2029paragraph', 'Zoë 水道 🚰', 'say "a,b"\nthen \\n'];

/** Gives the `k`th row of a batch one value that clients often damage, in a field of the right type if there is one. */
export function withHardValue(row: Row, k: number, profile: Profile): Row {
  const id = getPath(row, profile.fields.id);
  const paddedId = PADDED_IDS[k];
  if (paddedId && typeof id === 'string' && !UUID.test(id)) return withPath(row, profile.fields.id, paddedId);

  const leaves = editableLeaves(row, reservedFields(profile));
  const texts = leaves.filter(({ value }) => typeof value === 'string');
  const into = (leaf: Leaf | undefined, spare: string, value: Json): Row => withPath(row, leaf?.path ?? spare, value);
  const choices = [
    ...BIG_INTEGERS.map((big) =>
      into(
        leaves.find(({ value }) => Number.isInteger(value)),
        'big_number',
        big,
      ),
    ),
    ...TEXTS.map((text) => into(texts.at(-1), 'remark', text)),
    into(texts.at(-1), 'remark', null),
  ];
  return choices[k % choices.length] as Row;
}
