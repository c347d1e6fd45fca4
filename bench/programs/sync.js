// Times one sync, from after the modules have loaded.
import assert from 'node:assert/strict';
import { usage } from '../lib/probe.js';

const [module, url, rows, file] = process.argv.slice(2);
const { syncAll } = await import(`./syncers/${module}.js`);

const began = performance.now();
const count = await syncAll(url, file);
const seconds = (performance.now() - began) / 1000;
assert.equal(count, Number(rows));
console.log(JSON.stringify({ rate: count / seconds, ...usage() }));
