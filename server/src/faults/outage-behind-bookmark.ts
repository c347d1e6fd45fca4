import { defineFault } from './fault.js';
import { outage } from './outage.js';

export const outageBehindBookmark = defineFault({
  summary:
    'An outage that starts at the children of a parent older than one that the client has had, so that a bookmark could already be past it.',
  settings: {},
  notApplicableBecause: ({ parent }) => !parent && 'this API has no children',
  create: () => (call) => call.stream.hasNewerParent(call.page.query.partition) && outage.create({})(call),
});
