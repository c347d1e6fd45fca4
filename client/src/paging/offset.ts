import type { Pager } from './pager.js';

/** Counts the rows that came, not the rows that were asked for: a source may send fewer. */
export const offset: Pager = ({ depth }, { paging }) => ({ [paging.param]: depth.rows });
