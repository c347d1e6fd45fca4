import { Refusal } from '#wire/refusal.js';
import { defineWireFault, type WireEffect } from './fault.js';

/** A client that goes on to its other listings retries each in vain, and shows nothing new after so many. */
const MOST_LISTINGS = 40;

export const outage = defineWireFault({
  summary: `Answers 503 for the rest of the attempt. In a scenario it strikes at most ${MOST_LISTINGS} listings.`,
  settings: {},
  create: (_, addedByHand) => (first) => {
    const struck = new Set<unknown>();
    const refuse: WireEffect = (call) => {
      const listing = call.page?.query.partition;
      if (struck.size < MOST_LISTINGS || addedByHand) struck.add(listing);
      if (struck.has(listing)) call.instead = new Refusal(503, 'outage', 'The source is down.');
      return struck.has(listing);
    };
    first.linger(refuse);
    return refuse(first);
  },
});
