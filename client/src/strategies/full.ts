import { pagesOf } from '../paging/listing.js';
import { steadiest } from '../paging/order.js';
import { inPasses, relists } from './relist.js';
import { changesOf, type Strategy } from './strategy.js';

/** Lists everything, and replaces the target once the listing is complete. */
export const full: Strategy = {
  needs: 'nothing',
  fits: () => true,
  settings: (profile) => ({ params: true, relist: true, resultWindow: profile.paging.tuple }),

  run(run, target) {
    const { profile, params } = steadiest(run.profile);
    return inPasses(relists(run.options, profile), async (note) => {
      await target.startOver();
      for await (const page of pagesOf(run, { profile, params: { ...run.params, ...params } })) {
        note(page);
        await target.publish(changesOf(page, profile), {});
      }
    });
  },
};
