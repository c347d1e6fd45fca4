import { isRow, type Json, messageOf, parseJson, type Row } from '#shared';
import { notARow, type Rows, unreadable } from './rows.js';

export interface JsonOptions {
  keepSpelling?: boolean;
}

export function parseJsonLines(text: string, name: string, options: JsonOptions = {}): Rows {
  const rows: Row[] = [];
  const lines: number[] = [];
  for (const [index, padded] of text.replace(/\r\n?/g, '\n').split('\n').entries()) {
    const line = padded.trim();
    if (line === '') continue;
    let value: Json;
    try {
      value = parseJson(line, options);
    } catch (error) {
      throw unreadable(name, `line ${index + 1}`, `${messageOf(error)}. Each line must be one whole JSON object`);
    }
    if (!isRow(value)) throw notARow(name, `line ${index + 1}`, value, /^\s*\{/m.test(text));
    rows.push(value);
    lines.push(index + 1);
  }
  return { rows, placeOf: (index) => `line ${lines[index]}` };
}
