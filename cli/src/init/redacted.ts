import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type LoadedRecording, loadRecording, saveRecording } from '#client';
import { fileError } from '#shared';

/** The recording as `convert` would write it, so that what init writes can hold no more than that. */
export async function loadRedacted(file: string, redact: string[] = []): Promise<LoadedRecording> {
  const recording = await loadRecording(file);
  const folder = await mkdtemp(join(tmpdir(), 'syncproof-init-')).catch((cause) => {
    throw fileError('write in', tmpdir(), cause);
  });
  try {
    const copy = join(folder, 'redacted.json');
    await saveRecording(copy, recording, { redact });
    return { ...recording, exchanges: (await loadRecording(copy)).exchanges };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
