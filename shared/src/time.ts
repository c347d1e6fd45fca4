import { isNumeric, type Json } from './json.js';

export type TimeFormat = 'iso' | 'epoch-s' | 'epoch-ms';

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** An instant in milliseconds, or undefined where `value` is not one in that format. A time with no zone is UTC. */
export function parseTime(value: Json | undefined, format: TimeFormat): number | undefined {
  if (typeof value !== 'string' && !isNumeric(value)) return undefined;
  const text = String(value);
  if (format !== 'iso') {
    return /^-?\d+(\.\d+)?$/.test(text) ? Math.round(Number(text) * (format === 'epoch-s' ? 1000 : 1)) : undefined;
  }
  const [, date, minutes = '00:00', seconds = ':00', zone = 'Z'] = ISO.exec(text) ?? [];
  if (!date) return undefined;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  const ms = Date.parse(`${date}T${minutes}${seconds}${offset}`);
  return Number.isNaN(ms) ? undefined : ms;
}

export function formatTime(ms: number, format: TimeFormat, precision: 's' | 'ms'): string | number {
  if (format === 'epoch-s') return Math.floor(ms / 1000);
  if (format === 'epoch-ms') return precision === 's' ? Math.floor(ms / 1000) * 1000 : ms;
  const text = new Date(ms).toISOString();
  return precision === 's' ? `${text.slice(0, -5)}Z` : text;
}
