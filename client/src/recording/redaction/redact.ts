import type { Recording } from '../exchange.js';
import type { Names } from './names.js';

export function redact(recording: Recording, _names: Names): Recording {
  return recording;
}
