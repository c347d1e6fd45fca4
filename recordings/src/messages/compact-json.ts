// Nearly all of a recording is JSON bodies. This checks one and strips its white space in a single pass over its bytes,
// which takes a fraction of the time of JSON.parse because no value is built.

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** In ASCII, each closing bracket lies this far after its opening one. */
const TO_CLOSING = 2;

function byteSet(isMember: (char: string) => boolean): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(isMember(String.fromCharCode(byte))));
}

const SPACE = byteSet((char) => ' \t\r\n'.includes(char));
const DIGIT = byteSet((char) => /\d/.test(char));
const HEX = byteSet((char) => /[\da-f]/i.test(char));
const ESCAPE = byteSet((char) => '"\\/bfnrt'.includes(char));
const LITERALS = ['true', 'false', 'null'].map((word) => Buffer.from(word));

function invalid(at: number): never {
  throw new SyntaxError(`Unexpected character at byte ${at}`);
}

/** `at` is just after the opening quote. */
function textEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  for (;;) {
    let byte = bytes[at] as number;
    while (byte > QUOTE ? byte !== BACKSLASH : byte === 0x20 || byte === 0x21) byte = bytes[++at] as number;
    if (byte === QUOTE) return at + 1;
    if (byte !== BACKSLASH) invalid(at);
    if (ESCAPE[bytes[at + 1] as number] === 1) at += 2;
    else {
      if (bytes[at + 1] !== 0x75) invalid(at);
      for (let i = 2; i < 6; i++) if (HEX[bytes[at + i] as number] !== 1) invalid(at);
      at += 6;
    }
  }
}

function digitsEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (DIGIT[bytes[at] as number] === 1) at++;
  return at > start ? at : invalid(at);
}

function numberEnd(bytes: Uint8Array, start: number): number {
  let at = bytes[start] === 0x2d ? start + 1 : start;
  at = bytes[at] === 0x30 ? at + 1 : digitsEnd(bytes, at);
  if (bytes[at] === 0x2e) at = digitsEnd(bytes, at + 1);
  if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
  return digitsEnd(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1);
}

function literalEnd(bytes: Uint8Array, start: number): number {
  const word = LITERALS[bytes[start] === 0x74 ? 0 : bytes[start] === 0x66 ? 1 : 2] as Buffer;
  for (let i = 0; i < word.length; i++) if (bytes[start + i] !== word[i]) invalid(start + i);
  return start + word.length;
}

/** Moves the bytes between runs of white space up against each other. */
class Compactor {
  /** Where the next kept byte goes, and where the bytes begin that are not moved yet. */
  written: number;
  #from: number;

  constructor(
    readonly bytes: Uint8Array,
    start: number,
  ) {
    this.written = start;
    this.#from = start;
  }

  /** Keeps all before `start`, and gives the place of the first byte from there on that is not white space. */
  skipSpace(start: number): number {
    const { bytes } = this;
    bytes.copyWithin(this.written, this.#from, start);
    this.written += start - this.#from;
    let at = start;
    while (SPACE[bytes[at] as number] === 1) at++;
    this.#from = at;
    return at;
  }
}

/**
 * Checks the object or array that begins at `start`, and strips its white space in place. `end` is where it ended in
 * the bytes as they were. Invalid JSON is a SyntaxError.
 */
export function compactJson(bytes: Buffer, start: number): { json: Buffer; end: number } {
  const compactor = new Compactor(bytes, start);
  const outer: number[] = [];
  let bracket = 0;
  let at = start;
  for (;;) {
    if ((bytes[at] as number) <= 0x20) at = compactor.skipSpace(at);
    if (bracket === OPEN_OBJECT) {
      at = bytes[at] === QUOTE ? textEnd(bytes, at + 1) : invalid(at);
      if (bytes[at] !== COLON) at = compactor.skipSpace(at);
      if (bytes[at++] !== COLON) invalid(at);
      if ((bytes[at] as number) <= 0x20) at = compactor.skipSpace(at);
    }
    const first = bytes[at] as number;
    if (first === QUOTE) at = textEnd(bytes, at + 1);
    else if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      outer.push(bracket);
      bracket = first;
      if ((bytes[++at] as number) <= 0x20) at = compactor.skipSpace(at);
      if (bytes[at] !== bracket + TO_CLOSING) continue;
    } else at = first <= 0x39 ? numberEnd(bytes, at) : literalEnd(bytes, at);

    // After a value come any closing brackets, and then a comma.
    for (;;) {
      if ((bytes[at] as number) <= 0x20) at = compactor.skipSpace(at);
      const next = bytes[at++];
      if (next === COMMA) break;
      if (next !== bracket + TO_CLOSING) invalid(at);
      bracket = outer.pop() as number;
      if (bracket !== 0) continue;
      compactor.skipSpace(at);
      return { json: bytes.subarray(start, compactor.written), end: at };
    }
  }
}
