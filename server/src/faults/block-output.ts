import { defineFault } from './fault.js';

export const blockOutput = defineFault({
  summary: 'Until the attempt ends, sets the output file aside and puts a folder in its place.',
  settings: {},
  needs: 'blockOutput',
  create: () => (call) => {
    call.supervisor.blockOutput?.();
    return true;
  },
});
