// Reads JSON Lines a piece at a time. Most outputs repeat an earlier one, and then share its rows and take no memory.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { decodeText, MIB, type Row } from '#shared';
import { parseJsonLines } from './json-lines.js';
import { joinedRows, type Rows } from './rows.js';

const CHUNK_BYTES = MIB / 4;
const NEWLINE = 10;

interface Piece extends Rows {
  lines: number;
}

/** By their digests. A piece is known for as long as anyone holds its first row. */
const known = new Map<string, WeakRef<Piece>>();
const heldBy = new WeakMap<Row, Piece>();
const forgetting = new FinalizationRegistry<string>((digest) => {
  if (!known.get(digest)?.deref()) known.delete(digest);
});

function pieceOf(bytes: Buffer, file: string): Piece {
  const digest = createHash('sha256').update(bytes).digest('base64');
  let piece = known.get(digest)?.deref();
  if (piece) return piece;
  const text = decodeText(bytes, file);
  piece = { ...parseJsonLines(text, file), lines: text.match(/\r\n?|\n/g)?.length ?? 0 };
  known.set(digest, new WeakRef(piece));
  forgetting.register(piece, digest);
  if (piece.rows[0]) heldBy.set(piece.rows[0], piece);
  return piece;
}

/** The rows must not be changed. An error counts its lines from the start of a piece. */
export async function readInPieces(file: string): Promise<Rows> {
  const pieces: Piece[] = [];
  const open: Buffer[] = [];
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) pieces.push(pieceOf(Buffer.concat([...open.splice(0), chunk.subarray(0, end)]), file));
    open.push(chunk.subarray(end));
  }
  pieces.push(pieceOf(Buffer.concat(open), file));
  return joinedRows(pieces, (place, at) => {
    const before = pieces.slice(0, at).reduce((sum, { lines }) => sum + lines, 0);
    return place.replace(/\d+/, (line) => String(before + Number(line)));
  });
}
