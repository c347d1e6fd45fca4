// An output outside `{dir}` may hold the user's real rows. The client starts without them, and they stay as they are.
import { findFiles } from '../output/find-files.js';
import { locationsOf } from '../output/index.js';
import { formatOf, isAnyFormat, isUsersPath, type PathLocation } from '../output/location.js';
import { realPath } from './files/paths.js';
import type { PrivateFiles } from './files/private-files.js';
import type { View } from './files/view.js';
import type { ClientSettings } from './instance.js';

/** What lies beside a database, and belongs to it. */
const JOURNALS = ['-wal', '-shm', '-journal', '.wal'];

/** The outputs that all scenarios or trials know by the same path. */
export const usersOutputs = (settings: ClientSettings): PathLocation[] => locationsOf(settings).filter(isUsersPath);

export async function withoutOutput(files: PrivateFiles, settings: ClientSettings): Promise<View> {
  const [hidden, shown]: [string[], string[]] = [[], []];
  for (const at of usersOutputs(settings)) {
    const found = (await findFiles(at, String)).files.map(({ path }) => realPath(path));
    const rows = found.filter((path) => !isAnyFormat(at) || formatOf(path));
    // A setup command may empty the tables of a database that the client cannot make.
    const list = at.type === 'database' && settings.setup ? shown : hidden;
    list.push(...rows.flatMap((path) => [path, ...JOURNALS.map((ending) => path + ending)]));
  }
  const view = files.view(hidden);
  for (const path of shown) view.own(path);
  return view;
}
