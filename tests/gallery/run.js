// Usage: node run.js NAME [PAGE_SIZE]
import { CORRECT } from './correct.js';
import { FLAWED } from './flawed.js';

const [name, limit = 100] = process.argv.slice(2);
await { ...(CORRECT[name] ?? FLAWED[name].client), limit: Number(limit) }.run();
