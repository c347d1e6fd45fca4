import { defineFault } from './fault.js';

export const expireToken = defineFault({
  summary: 'After this answer, answers 401 until the client gets a new token from the token path, or is restarted.',
  settings: {},
  create: () => (call) => {
    if (!call.page.more) return false;
    call.expire('token');
    return true;
  },
});
