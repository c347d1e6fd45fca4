// A correct client in a few lines. Try it: syncproof check -- npx tsx examples/sync.ts
import { join } from 'node:path';
import { jsonlStore, sync } from 'syncproof/client';

const { SYNCPROOF_URL: url, SYNCPROOF_DIR: dir = '.' } = process.env;
if (!url) throw new Error("Set SYNCPROOF_URL to the source's base URL.");

const result = await sync({ url, store: jsonlStore(join(dir, 'records.jsonl')) });
console.log(result);

// Exit status 0 claims that the output is complete.
if (!result.complete) process.exitCode = 1;
