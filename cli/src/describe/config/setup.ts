import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Command } from 'commander';
import {
  type ApiChoice,
  InputError,
  isWholeProfile,
  PRESETS,
  type PresetName,
  type Row,
  resolveApi,
  type StreamsChoice,
  validate,
} from '#shared';
import { refuseOverwrites } from '../../paths.js';
import { withVariables } from '../../secret-variables.js';
import { readData } from '../data/index.js';
import { loadAdapters } from './adapters.js';
import { checkFieldNames } from './field-names.js';
import { type Config, configSchema } from './schema.js';
import { withStreams } from './streams.js';

export const CONFIG_FILES = ['syncproof.yaml', 'syncproof.yml', 'syncproof.json'] as const;

export interface SetupFlags {
  config?: string;
  preset?: string;
  data?: string;
  id?: string;
  /** The config will be written, so it need not be there yet. */
  accept?: boolean;
}

export interface Setup {
  api: StreamsChoice;
  data?: Row[];
  config: Config;
}

/** A command that serves no rows passes `{ data: false }`, here and to `loadSetup`. */
export interface SetupNeeds {
  data?: boolean;
}

export function setupOptions(command: Command, { data = true }: SetupNeeds = {}): Command {
  command
    .option('--config <file>', 'the config file (default: syncproof.yaml, if it is there)')
    .option('--preset <name>', `the API's shape: ${Object.keys(PRESETS).join(', ')}`);
  if (data) command.option('--data <file>', 'your rows, as JSON, JSON Lines or CSV');
  return command.option('--id <field>', 'the field that identifies a row (default: id)');
}

async function readConfig(file: string): Promise<Config> {
  // A command with no config does not wait for the YAML parser.
  const { readDocument, withoutEmptyKeys } = await import('./document.js');
  const written = (await readDocument(file, { textUnder: ['command', 'setup', 'teardown', 'env'] })) ?? {};
  const filled = withoutEmptyKeys(written);
  // The keys of another version are no mistakes, so the version is checked alone first.
  validate(configSchema.pick({ version: true }).loose(), filled, file);
  const config = validate(configSchema, filled, file);
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
  for (const it of [config, ...Object.values(config.streams ?? {})]) it.data &&= beside(it.data);
  config.scenarios &&= config.scenarios.map((entry) => (/\.(ya?ml|json)$/i.test(entry) ? beside(entry) : entry));
  for (const key of ['command', 'setup', 'teardown'] as const) config[key] &&= config[key].map(withVariables);
  await loadAdapters(config, file);
  return config;
}

function chooseApi(flags: SetupFlags, config: Config): ApiChoice {
  const preset = (flags.preset as PresetName | undefined) ?? config.preset;
  // Another preset replaces the API that the config describes. Mixing the two would give neither.
  const replaced = preset !== config.preset && (config.preset !== undefined || isWholeProfile(config.api));
  return { preset, api: replaced ? undefined : config.api, id: flags.id ?? config.id };
}

/** The config that is read, or that would be made. */
export const configFileOf = (flags: SetupFlags): string =>
  flags.config ?? CONFIG_FILES.find((name) => existsSync(name)) ?? CONFIG_FILES[0];

/** Reads the config and the rows. Flags beat the config. */
export async function loadSetup(flags: SetupFlags, needs: SetupNeeds = {}): Promise<Setup> {
  const path = configFileOf(flags);
  const file = existsSync(path) || (flags.config && !flags.accept) ? path : undefined;
  const config = file === undefined ? {} : await readConfig(file);
  const named = [
    file,
    config.data,
    ...Object.values(config.streams ?? {}).map(({ data }) => data),
    ...(config.scenarios ?? []),
  ].filter((path) => path !== undefined);
  refuseOverwrites(
    flags,
    [...named, ...(config.command ?? [])].map((path) => ['The config', path]),
  );
  const api = chooseApi(flags, config);
  if (file !== undefined && config.streams) {
    if (flags.data ?? config.data)
      throw new InputError('invalid', `${file} has streams, so give each stream its own data.`);
    return { api: await withStreams(api, config.streams, file, needs.data !== false), config };
  }
  const { profile } = resolveApi(api, file === undefined ? 'api' : `${file}: api`);
  const dataFile = needs.data === false ? undefined : (flags.data ?? config.data);
  const data = dataFile === undefined ? undefined : await readData(dataFile, profile.fields.id);
  if (file && api.api && data) checkFieldNames(api.api, profile, data, file);
  return { api, config, data };
}
