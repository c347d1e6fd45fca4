export function formatCount(n: number): string {
  // The first call of `toLocaleString` takes a tenth of a short command's time.
  return Number.isSafeInteger(n) ? String(n).replace(/\B(?=(\d{3})+$)/g, ',') : n.toLocaleString('en-US');
}

/** "1 row", "2,400 rows". */
export function plural(n: number, noun: string): string {
  return `${formatCount(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/** Shortens text that goes into a message. */
export function clip(text: string, length = 80): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Shows line breaks as escapes, for text such as an id that must not start a line of its own. */
export function oneLine(text: string): string {
  return text.replace(/[\n\r\u2028\u2029]/g, (char) =>
    char < '\u2028' ? JSON.stringify(char).slice(1, -1) : `\\u${char.charCodeAt(0).toString(16)}`,
  );
}

/** Shows control characters as escapes, so that users' text cannot drive a terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** The first few names, as in "a, b and 3 more". */
export function someOf(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${formatCount(names.length - most)} more` : '');
}

/** The first few lines, and one that counts the rest. */
export function someLines(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${formatCount(lines.length - most)} more`] : lines;
}

/** Text as a regular expression that matches only that text. */
export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
