// What a check does for a command that runs an Airbyte manifest.
import { join } from 'node:path';
import type { ScenarioResult } from '#harness/check/run-scenario.js';
import { temporaryFolder } from '#harness/process/temporary.js';
import { valuesOf, withValues } from '#harness/process/words.js';
import type { ScenarioReport } from '#server/verdict/report.js';
import { InputError, writeText } from '#shared';
import type { Manifest } from '../describe/manifest/manifest.js';

const FLAG = '--manifest-path';

export interface FoundManifest {
  file: string;
  manifest: Manifest;
}

export async function manifestOf(command: string[]): Promise<FoundManifest | undefined> {
  const [file] = valuesOf(command, [FLAG]);
  if (file === undefined) return undefined;
  const { readManifest } = await import('../describe/manifest/manifest.js');
  try {
    return { file, manifest: await readManifest(file) };
  } catch (error) {
    // The path may be one in a container, and what is wrong with a manifest is for the connector to say.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Gives a scenario's report, with its cures in the terms of the manifest that the command runs, if any. */
export async function curesFor(found: FoundManifest | undefined): Promise<(result: ScenarioResult) => ScenarioReport> {
  if (!found) return ({ report }) => report;
  const { withManifestCure } = await import('../describe/manifest/cures.js');
  return ({ report, source }) => ({
    ...report,
    findings: report.findings.map((it) => withManifestCure(it, found.manifest, source.journal.entries)),
  });
}

/** Gives `use` the command, with a copy of its manifest where the CDK could not load that for the `tested` streams. */
export async function withLoadable<T>(
  command: string[],
  found: FoundManifest | undefined,
  tested: string[] | undefined,
  use: (command: string[]) => Promise<T>,
): Promise<T> {
  if (!found || !tested) return use(command);
  const { loadableText } = await import('../describe/manifest/loadable.js');
  const text = await loadableText(found.file, found.manifest, tested);
  if (text === undefined) return use(command);
  const { folder, remove } = temporaryFolder('manifest');
  const copy = join(folder, 'manifest.yaml');
  try {
    await writeText(copy, text);
    return await use(withValues(command, [FLAG], () => copy));
  } finally {
    remove();
  }
}
