import type { Id, Json, Profile, Row } from '#shared';
import type { Answer } from '../calls/answer.js';

export type Params = Record<string, string | number>;

/** Where a page starts: parameters to add to the listing's own, or a URL that the source gave. */
export type Position = Params | URL;

export interface Page {
  answer: Answer;
  body: Json;
  rows: Row[];
  /** The id of each row. */
  ids: Id[];
  /** How many pages and rows the listing has given, this page included. */
  depth: { pages: number; rows: number };
}

/** Finds the position after a page, or undefined where the page names none. */
export type Pager = (page: Page, profile: Profile) => Position | undefined;
