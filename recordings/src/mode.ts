import { z } from 'zod';
import { validate } from '#shared';

export const MODE_VARIABLE = 'SYNCPROOF_MODE';
export const modeSchema = z.enum(['replay', 'record', 'record-missing', 'verify']);
export type RecordingMode = z.infer<typeof modeSchema>;

/**
 * The variable overrides the option, but a test that asks to replay never overwrites its file. Under CI, a test that
 * records what is missing would hide a changed request, so it replays unless the variable says otherwise.
 */
export function chooseMode(option: RecordingMode | undefined): RecordingMode {
  const variable = validate(
    modeSchema.optional(),
    process.env[MODE_VARIABLE]?.trim().toLowerCase() || undefined,
    MODE_VARIABLE,
  );
  if (option === 'replay') return option;
  const isCi = !/^(|0|false)$/i.test(process.env.CI ?? '');
  return variable ?? (option === 'record-missing' && isCi ? undefined : option) ?? 'replay';
}
