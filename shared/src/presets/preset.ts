import type { Row } from '../json.js';
import type { ProfileInput } from '../profile/index.js';

/** One of the listings that a preset offers by name. Its `api` holds the keys that differ from the preset's. */
interface PresetStream {
  api?: Partial<ProfileInput>;
  parent?: { stream: string; key?: string; field?: string; param?: string; nestedAt?: string };
  samples?: Row[];
}

/** A file of apis/, with the rows that it names as `data` read into `samples`. */
export interface Preset {
  title: string;
  /** What of the vendor's API is simulated, and what is not. */
  serves: string;
  lacks: string;
  /** The vendor's docs and SDKs that its limits, defaults and errors were read against. */
  sources?: string[];
  api: Partial<ProfileInput>;
  /** A config that changes one of these keys of `api` starts from this plainer value. */
  whenChanged?: Partial<ProfileInput>;
  /** Fictional rows in the API's shape, which scenarios grow. Without any, the source serves the meter readings. */
  samples?: Row[];
  streams?: Record<string, PresetStream>;
  /** The streams that are served where a config names none. */
  defaultStreams?: string[];
}
