import type { Pager } from './pager.js';

export const lastId: Pager = ({ ids }, { paging }) =>
  ids.length > 0 ? { [paging.param]: String(ids.at(-1)) } : undefined;
