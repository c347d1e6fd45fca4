import type { Pager } from './pager.js';

export const page: Pager = ({ depth }, { paging }) => ({ [paging.param]: paging.firstPage + depth.pages });
