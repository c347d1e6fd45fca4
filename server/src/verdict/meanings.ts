export const KIND_MEANINGS = {
  missing: 'A live row is not held.',
  stale: 'An older version of a row is held, in whole or in part.',
  corrupted: 'A value is held that the row never had.',
  undeleted: 'A deleted row is held. With `--deletes warn` it is a warning.',
  unexpected: 'An id is held that never existed.',
  'dropped-field': 'No output row has a field that the API sent.',
  'unread-stream': 'The client never asked for a stream, and has no output for it.',
  stuck: 'The client never completed.',
  duplicated: 'An output that should hold each id once has one twice.',
  impolite: 'A request was repeated before its `Retry-After` had passed. It is a warning.',
  torn: 'A kill or a failed write left half a line in the output, and the client did not mend it.',
  emptied: 'Rows that the client held were gone after an attempt that failed.',
};

export const CAUSE_MEANINGS = {
  removed: 'It was held after an earlier run, has not been deleted since, and is gone now.',
  'served-not-kept': 'It was sent whole.',
  'lost-in-transit': 'Its page failed, and was not asked for again.',
  'never-served': 'No request covered it.',
};
