import picocolors from 'picocolors';

/** Output that goes to a pipe or a file stays plain. */
export const colors = picocolors.createColors(picocolors.isColorSupported && process.stdout.isTTY === true);
