import { type Profile, SyncproofError } from '#shared';
import { nameOf } from '../calls/answer.js';
import type { Run } from '../run.js';
import { promisesMore, readPage } from './envelope.js';
import { PAGERS } from './index.js';
import type { Page, Params, Position } from './pager.js';
import { repeatWatch } from './repeats.js';
import { pageRequest } from './request.js';

export interface Listing {
  profile: Profile;
  /** Sent with every page, and read anew for each. */
  params: Params;
  start?: Position;
}

export interface ListedPage extends Page {
  next?: Position;
  more: boolean;
}

function stuck({ answer }: Page, advice: string): SyncproofError {
  const problem = `${nameOf(answer.request)} promises more rows, but its paging does not advance.`;
  return new SyncproofError('stuck-cursor', `${problem} ${advice}`);
}

/** The pages of one listing. The next is not asked for until the caller has dealt with this one. */
export async function* pagesOf(run: Run, { profile, params, start = {} }: Listing): AsyncGenerator<ListedPage> {
  const repeats = repeatWatch(profile);
  let position = start;
  let depth = { pages: 0, rows: 0 };
  for (;;) {
    const request = pageRequest(run.base, profile, { [profile.limit.param]: run.limit, ...params }, position);
    const page = readPage(await run.caller.call(request), profile, depth);
    const next = PAGERS[profile.paging.style](page, profile);
    let more = promisesMore(page, next, profile);
    if (more && !next) throw stuck(page, 'It names no next position.');
    if (more && next && repeats(page, position, next)) {
      if (!run.options.stopOnRepeat) throw stuck(page, 'If this API ends so, use --stop-on-repeat (stopOnRepeat).');
      more = false;
    }
    run.received(page.rows.length);
    yield { ...page, next, more };
    if (!more || !next) return;
    position = next;
    depth = page.depth;
  }
}
