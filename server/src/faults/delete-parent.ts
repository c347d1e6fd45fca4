import { isDeepStrictEqual } from '#shared';
import { defineFault, type Effect } from './fault.js';
import { isSameListing } from './thin-page.js';

export const deleteParent = defineFault({
  summary:
    'Deletes a parent on this page once the page is made, so that the call for its children gets a 404. Later pages do not shift.',
  settings: {},
  notApplicableBecause: (shape) => !shape.hasChildren && 'this API has no children',
  create: () => (first) => {
    const key = first.stream.deletableParentOn(first.page);
    if (key === undefined) return false;
    first.writes.push({ remove: [key] });
    // With counted pages the delete would hide another row, so the later ones show the rows as they were.
    const { length } = first.stream.log;
    const keepPlaces: Effect = (call) => {
      const { query } = call.page;
      const isLater = (query.position.offset ?? -1) >= first.page.end;
      if (isLater && isSameListing(call, first) && isDeepStrictEqual(query.bounds, first.page.query.bounds))
        call.page = call.stream.pageFor({ ...query, asOf: query.asOf ?? length });
      return false;
    };
    first.linger(keepPlaces);
    return true;
  },
});
