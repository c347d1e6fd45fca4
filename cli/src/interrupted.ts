import { interruptSignal } from '#harness/process/interrupt.js';
import { printable } from '#shared';

export const NO_REPORT = 'The clients were stopped, and no report was written.';
export const unsaved = (file: string): string => `Nothing is saved, and ${file} is as it was.`;

type Work = (signal: AbortSignal) => Promise<unknown>;

/** Runs work that heeds its signal. After Ctrl-C it says where things stand, and sets the exit status. */
export async function untilInterrupted(standing: string, work: Work, signal = interruptSignal()): Promise<void> {
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    process.exitCode = signal.reason;
    console.error(printable(`syncproof: Interrupted. ${standing}`.trim()));
  }
}
