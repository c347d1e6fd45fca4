import { fillIn, type Json, stringifyJson, writeText } from '#shared';
import type { CommandContext } from './context.js';

/** Writes the config's `files`: text as it is, any other value as JSON. */
export async function writeClientFiles(
  files: Record<string, Json> | undefined,
  context: CommandContext,
): Promise<void> {
  for (const [path, content] of Object.entries(files ?? {})) {
    // Expanding before serialising keeps the backslashes and quotes of a path escaped.
    const value = fillIn(content, (name) => context.expand(`{${name}}`));
    const file = context.expand(path);
    await writeText(
      context.view?.toWrite(file) ?? file,
      typeof value === 'string' ? value : `${stringifyJson(value, 2)}\n`,
    );
  }
}
