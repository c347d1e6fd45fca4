import { defineFault } from './fault.js';

export const writeBehind = defineFault({
  summary: 'As a listing ends, adds a row to it, and a tick later one to each listing that the client has yet to read.',
  settings: {},
  notApplicableBecause: ({ hasOtherListings, parent }) =>
    (!hasOtherListings && 'this API has only one listing') ||
    (parent !== undefined && (parent.losesPlace || !parent.findsUpdates) && 'a write to a child can hide its parent'),
  create: () => (call) => {
    const { page, stream } = call;
    const unread = page.more || page.listing.length === 0 ? [] : stream.unreadBeside(page);
    if (unread.length === 0) return false;
    call.writes.push({ insert: 1, stream: stream.name, partition: page.query.partition?.name });
    call.laterWrites.push(...unread.map((target) => ({ insert: 1, ...target })));
    return true;
  },
});
