import type { Command } from 'commander';
import { loadRecording } from '#recordings/load.js';
import { saveRecording } from '#recordings/save.js';
import { plural, printable, warn } from '#shared';
import { unsaved, untilInterrupted } from '../interrupted.js';
import { refuseOverwrites } from '../paths.js';
import { addRecordFlags, listSome, type RecordFlags, recordingOptions } from '../recording/flags.js';

async function convert(file: string, flags: RecordFlags & { out: string }): Promise<void> {
  const recording = await loadRecording(file);
  // A recording may be redacted further in place, but another tool's file could not be had back.
  if (recording.format !== 'syncproof') refuseOverwrites(flags, [['The file to convert', file]]);
  if (recording.warnings.length > 0) warn(listSome(recording.warnings).trimStart());
  await untilInterrupted(unsaved(flags.out), async (signal) => {
    await saveRecording(flags.out, recording, { ...recordingOptions(flags), signal });
    const count = plural(recording.exchanges.length, 'exchange');
    process.stdout.write(printable(`Converted ${count} from ${file} (${recording.format}) to ${flags.out}.\n`));
  });
}

export function register(program: Command): void {
  const command = program
    .command('convert')
    .description("turn another tool's file into a recording, redacted")
    .argument('<file>', 'a nock fixture, a HAR, a vcrpy, Ruby VCR or go-vcr cassette, or a recording to redact further')
    .requiredOption('--out <file>', 'the recording to write');
  addRecordFlags(command).action(convert);
}
