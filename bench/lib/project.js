import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

export const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Baselines use the project's own Express, undici and libsql, not the versions that some peer brings. */
export const fromProject = createRequire(pathOf('package.json'));

export const CLI = pathOf('cli/bin/syncproof.js');
