import { availableParallelism } from 'node:os';
import { sharesState } from '#harness/output/index.js';
import type { ClientSettings } from '#harness/process/connector.js';
import type { RunRules } from '#harness/run/scheduler.js';
import type { SourceOptions } from '#server/simulator/options.js';
import { hasNames, InputError, resolveStreams, type StreamSpec } from '#shared';
import type { NetworkFlags } from '#wire/intercept/hosts.js';
import type { Config } from '../describe/config/schema.js';
import { loadSetup } from '../describe/config/setup.js';
import type { CheckFlags } from './flags.js';

export interface CheckSettings {
  client: ClientSettings;
  source: SourceOptions & { seed: number };
  streams: StreamSpec[];
  rules: RunRules;
  network: NetworkFlags;
  inPlace: boolean | undefined;
  /** A URL with the path that `{url}` is to have. */
  base: string;
  jobs: number;
  config: Config;
}

const toMs = (seconds: number | undefined): number | undefined => seconds && seconds * 1000;

/** Flags beat the config. */
export async function checkSettings(argv: string[], flags: Partial<CheckFlags>): Promise<CheckSettings> {
  const { api, data, config } = await loadSetup(flags);
  const command = argv.length > 0 ? argv : config.command;
  if (!command) {
    const advice = 'Put it after --, as in "syncproof check -- python3 sync.py", or set "command" in syncproof.yaml.';
    throw new InputError('no-command', `There is no command to check. ${advice}`);
  }
  const output = { ...config.output, from: flags.output ?? config.output?.from };
  const specs = resolveStreams(api);
  // Where none is named, a sweep takes each table of the output for a stream.
  const streams = hasNames(specs)
    ? specs.map(({ name, idFields }) => ({ name, id: idFields, output: config.streams?.[name]?.output }))
    : undefined;
  const sideBySide = sharesState(output, streams) ? 1 : Math.min(8, 2 * availableParallelism());
  const select = flags.stream ?? config.select;
  const chosen = { ...config, ...flags };
  const { env, files, setup, teardown, seed = 1, inPlace, jobs = sideBySide } = chosen;
  const { maxRestarts, eventually, strict, allFields, deletes } = chosen;
  const { intercept, allowHost, ignoreHost, unconfined } = chosen;
  const timeoutMs = flags.timeout ?? toMs(config.timeout);
  const patienceMs = flags.patience ?? toMs(config.patience);
  return {
    client: { command, output, streams, select, env, files, setup, teardown },
    source: { ...api, data, select: streams && select, rows: flags.rows, seed },
    streams: specs,
    rules: { timeoutMs, patienceMs, maxRestarts, eventually, strict, allFields, deletes },
    network: { intercept, allowHost, ignoreHost, unconfined },
    inPlace,
    base: `http://localhost${specs[0]?.profile.basePath ?? ''}`,
    jobs,
    config,
  };
}
