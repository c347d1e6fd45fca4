import { type Json, orUndefined, parseJson } from '#shared';

/** No leading zero, plus sign or exponent: `007`, `+4420` and `12E3` are codes more often than numbers. */
const INTEGER = /^(0|-?[1-9]\d*)$/;
const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

const asJson = (cell: string): Json => parseJson(cell, { keepSpelling: true });

const isNested = (cell: string): boolean => /^[[{]/.test(cell) && orUndefined(() => asJson(cell)) !== undefined;

/** A column gets a type only where every cell that is not empty has it. Otherwise all of it stays text. */
export function readerFor(cells: string[], isIdColumn: boolean): (cell: string) => Json {
  const filled = cells.filter(Boolean);
  if (isIdColumn) return filled.every((cell) => INTEGER.test(cell)) ? asJson : String;
  if (filled.every((cell) => /^(true|false)$/i.test(cell))) return (cell) => cell.toLowerCase() === 'true';
  return filled.every((cell) => DECIMAL.test(cell)) || filled.every(isNested) ? asJson : String;
}

/** Numbers as a spreadsheet shows them: `1,234.5`, `1.234,5`, `1.1E+00`, `$5` and `12%`. */
const FORMATTED = /^-?(\d{1,3}(,\d{3})+(\.\d+)?|[\d.\s]+,\d+|[\d.]+E[+-]\d+|\p{Sc} ?[\d.,]+|[\d.,]+ ?[%\p{Sc}])$/u;
const NO_NUMBER = /^(nan|-?inf(inity)?|n\/a|null|#[\w/]+[!?]?)$/i;

/** The first cell that keeps a column of numbers from being read as numbers, or -1. */
export function spoilerOfNumbers(cells: string[]): number {
  const isSpoiler = (cell: string): boolean => FORMATTED.test(cell) || NO_NUMBER.test(cell);
  const isAllNumbers = cells.every((cell) => cell === '' || DECIMAL.test(cell) || isSpoiler(cell));
  return isAllNumbers && cells.some((cell) => /\d/.test(cell)) ? cells.findIndex(isSpoiler) : -1;
}
