import { defineFault } from './fault.js';

export const repeatLastPage = defineFault({
  summary: 'Never signals the end: the last page promises more, and comes again each time it is asked for.',
  settings: {},
  standing: true,
  create() {
    let lastSize = 0;
    return ({ page }) => {
      if (page.more || (page.rows.length === 0 && lastSize === 0)) return false;
      if (page.rows.length > 0) lastSize = page.rows.length;
      else page.rows = page.listing.slice(page.start - lastSize);
      page.more = page.rows.length > 0;
      return page.more;
    };
  },
});
