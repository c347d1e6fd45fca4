// Lets `npm start` and `npm test` be the first command in a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/typescript')) {
  const install = [process.env.npm_execpath, 'ci', '--include=dev', '--no-audit', '--no-fund'];
  process.exitCode = spawnSync(process.execPath, install, { stdio: 'inherit' }).status ?? 1;
}
