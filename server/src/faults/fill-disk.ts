import { z } from 'zod';
import { defineFault } from './fault.js';

export const fillDisk = defineFault({
  summary:
    'Until the attempt ends, no file of the client can grow past the size of its smallest output, plus `room` bytes. A smaller file, such as a bookmark, can still be written.',
  settings: { room: z.int().min(0).default(0) },
  needs: 'fillDisk',
  create:
    ({ room }) =>
    (call) => {
      call.supervisor.fillDisk?.(room);
      return true;
    },
});
