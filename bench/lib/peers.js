import { existsSync, readFileSync } from 'node:fs';
import { fromProject, pathOf } from './project.js';

const manifest = (folder) => JSON.parse(readFileSync(pathOf(`${folder}/package.json`), 'utf8'));

function isInstalled([name, version]) {
  const folder = `bench/node_modules/${name}`;
  return existsSync(pathOf(`${folder}/package.json`)) && manifest(folder).version === version;
}

/** A failed install is no reason to stop: the rows that need no peer still run. */
export function installPeers() {
  if (Object.entries(manifest('bench').dependencies).every(isInstalled)) return;
  console.log('Installing the peers into bench/node_modules.');
  const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { status } = fromProject('cross-spawn').sync('npm', args, { cwd: pathOf('bench'), stdio: 'inherit' });
  if (status !== 0) console.log('The install failed, so some peers cannot run.');
}

/** The result of `work`, or undefined once it has said why the peer cannot run. */
export async function tryPeer(name, work) {
  try {
    return await work();
  } catch (error) {
    console.log(`${name} could not run: ${error.message}`);
  }
}
