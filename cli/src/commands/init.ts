import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Command, Option } from 'commander';
import { loadRecording } from '#recordings/load.js';
import { MAX_RECORDING_BYTES } from '#recordings/messages/limits.js';
import { redactor } from '#recordings/redaction/redactor.js';
import { InputError, MIB, PRESETS, type PresetName, printable, readBytes, writeText } from '#shared';
import { CONFIG_FILES } from '../describe/config/setup.js';
import { refuseToReplace } from '../describe/config/write.js';
import { plainConfig } from '../describe/init/template.js';
import { baseUrl, integer } from '../flags.js';
import { DEFAULT_BUDGET } from '../init/ask.js';
import { draftConfig, type Outcome, profilesIn } from '../init/drafting.js';
import { type LiveFlags, liveTraffic, type Traffic } from '../init/live.js';
import { untilInterrupted } from '../interrupted.js';
import { addConfinementFlags, addGateFlags, addNetworkFlags } from '../network-flags.js';
import { addRecordFlags, type RecordFlags, recordingOptions } from '../recording/flags.js';
import { commandForConfig } from '../secret-variables.js';

const [CONFIG] = CONFIG_FILES;

interface Flags extends LiveFlags, RecordFlags {
  from?: string;
  preset?: PresetName;
}

async function recorded(file: string): Promise<Traffic> {
  const recording = await loadRecording(file);
  return { recording, asked: [], notes: recording.warnings };
}

/** A cassette is YAML too, and a recording's bodies may hold any text, so only the top of the document counts. */
async function isManifest(file: string): Promise<boolean> {
  const text = (await readBytes(file, MAX_RECORDING_BYTES)).toString('utf8', 0, 16 * MIB);
  return (
    /^\uFEFF?(type: *["']?DeclarativeSource|check:|streams:)/m.test(text) ||
    (/\.json$/i.test(file) && /^\s{0,4}\{?"type": *"DeclarativeSource"/m.test(text))
  );
}

async function initPlain({ preset, id, path, redact, output }: Flags, command: string[]): Promise<Outcome> {
  if (id ?? path ?? redact)
    throw new InputError('needs-from', '--id, --path and --redact need --upstream, --intercept or --from.');
  await writeText(CONFIG, plainConfig({ command: commandForConfig(command), output }, preset));
  return { lines: [`Wrote ${CONFIG}.`], isSound: true };
}

/** Airbyte's connectors keep their real settings there. */
function withRealSettings(manifest: string): string[] {
  const settings = join(dirname(manifest), 'secrets', 'config.json');
  if (existsSync(settings)) return ['source-declarative-manifest', '--manifest-path', manifest, '--config', settings];
  const cure = `Put them in ${settings}, or give the command that runs it after --.`;
  throw new InputError('no-command', `To ask the API, the connector needs your real settings. ${cure}`);
}

/** With a host to intercept, the command runs against the real API, and the config still needs no account. */
async function initManifest(file: string, command: string[], flags: Flags, signal: AbortSignal): Promise<Outcome> {
  const { initFromManifest } = await import('../describe/manifest/init.js');
  const outcome = { isSound: true, hasCommand: true };
  if (!flags.intercept) return { ...outcome, lines: await initFromManifest(file, CONFIG, command) };
  const real = command.length > 0 ? command : withRealSettings(file);
  const traffic = await liveTraffic(real, { ...flags, output: flags.output ?? 'airbyte' }, signal);
  const lines = await initFromManifest(file, CONFIG, [], profilesIn(traffic, recordingOptions(flags)));
  return { ...outcome, lines: [...lines, ...traffic.notes] };
}

async function init(command: string[], flags: Flags, signal: AbortSignal): Promise<Outcome> {
  const { upstream, intercept, from, id, path, output } = flags;
  const redaction = recordingOptions(flags);
  redactor.learnCommand(command);
  if (!from && !upstream && !intercept) return initPlain(flags, command);
  if (from && (await isManifest(from))) return initManifest(from, command, flags, signal);
  if (!from && command.length === 0) {
    throw new InputError(
      'no-command',
      'There is no client to run. Put it after --, as in "syncproof init --upstream URL -- python3 sync.py".',
    );
  }
  const traffic = from ? await recorded(from) : await liveTraffic(command, flags, signal);
  const hosts = intercept ? { hosts: intercept, isIntercepted: true } : from ? {} : { isIntercepted: false };
  const { allowHost, ignoreHost, unconfined } = flags;
  redactor.follow(traffic.recording.exchanges.map((exchange) => ({ exchange })));
  const client = { command: commandForConfig(command), output, allowHost, ignoreHost, ...hosts };
  return draftConfig(traffic, {
    origin: from ?? 'The run',
    known: { id, path },
    redaction,
    client,
    checkFlags: { unconfined },
    signal,
  });
}

export function register(program: Command): void {
  const command = program
    .command('init')
    .description(`describe your API in ${CONFIG}, from the API itself, a recording or a preset`)
    .usage('[--upstream <url> | --intercept <host> | --from <file>] [options] [-- <command...>]')
    .argument('[command...]', 'your client, which is tried on the config and written into it')
    .option('--upstream <url>', 'run the client twice against this API, then ask the API what that left open', baseUrl)
    .addOption(
      new Option(
        '--from <file>',
        'infer the API from a recording, HAR, nock fixture, cassette or Airbyte manifest, with no calls',
      ).conflicts('upstream'),
    )
    .addOption(
      new Option('--preset <name>', "the API's shape")
        .choices(Object.keys(PRESETS))
        .conflicts(['from', 'upstream', 'intercept']),
    )
    .option('--output <where>', 'where your client leaves its rows (default: {dir}/records.jsonl)')
    .option('--path <path>', 'describe this listing alone, where there are several')
    .option('--id <field>', 'the field that identifies a row')
    .option(
      '--max-calls <n>',
      `the most calls that init makes itself (default: ${DEFAULT_BUDGET})`,
      integer(0, 10_000),
    );
  addRecordFlags(addConfinementFlags(addGateFlags(addNetworkFlags(command)))).action((argv: string[], flags: Flags) =>
    untilInterrupted(`If ${CONFIG} was written, it has not been tried.`, async (signal) => {
      refuseToReplace(CONFIG_FILES);
      const { lines, isSound, hasCommand = argv.length > 0 } = await init(argv, flags, signal);
      const run = hasCommand ? 'run syncproof check' : `set command in ${CONFIG}, then run syncproof check`;
      console.log(
        printable(
          [
            ...redactor.hide(lines),
            `\nNext: ${isSound ? run : `mend ${CONFIG} or the client, then run syncproof check`}.`,
          ].join('\n'),
        ),
      );
      if (!isSound) process.exitCode = 3;
    }),
  );
}
