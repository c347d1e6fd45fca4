// Most of a short attempt of dlt or Airbyte is the import of its libraries. See warm.py, which does that once.
import { type ChildProcess, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { constants } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import type { Started, Starter } from './command.js';
import type { CommandContext } from './context.js';
import type { Launch } from './files/view.js';
import { temporaryFolder } from './temporary.js';

/** With fewer modules of installed libraries than this, there is too little to gain. */
const MIN_INSTALLED = 20;
const IMPORT_TIMEOUT_MS = 120_000;
/** A socket's whole path may have 107 bytes. */
const MAX_FOLDER_BYTES = 90;
/** numpy and pyarrow would start threads, which a fork does not keep. */
const NO_THREADS = { OPENBLAS_NUM_THREADS: '1', JE_ARROW_MALLOC_CONF: 'background_thread:false' };

/** What syncproof_imports.py notes. */
interface Notes {
  python: string;
  /** All of the interpreter's arguments, and those of them that come before the script or the module. */
  words: string[];
  flags: string[];
  installed: number;
  modules: string[];
}

interface Recipe extends Notes {
  /** What the interpreter gets before the command's own arguments, as the path of a script that is run by its name. */
  prefix: string[];
  env: NodeJS.ProcessEnv;
  /** The variables that differ between starts. */
  varying: string[];
}

/** Undefined where Python is not the command itself, as under a shell, whose other work a fork would leave out. */
function prefixOf({ words, flags }: Notes, [program = '', ...args]: string[]): string[] | undefined {
  const prefix = words.slice(0, words.length - args.length);
  const isItself = prefix.length === 0 || basename(prefix.at(-1) ?? '') === basename(program);
  const isPlain = flags.every((flag) => /^-([uBOmsb]+$|[WX].)/.test(flag) && !/^-[uBOsb]+m/.test(flag));
  return isItself && isPlain && isDeepStrictEqual([...prefix, ...args], words) ? prefix : undefined;
}

/** The command without the launcher that confines it, whose work a fork does itself. */
const commandIn = ({ argv, confinement }: Launch): string[] =>
  argv.slice(confinement.length > 0 ? argv.indexOf('--') + 1 : 0);

function varyingIn({ env, expand }: CommandContext): string[] {
  const own = ['{dir}', '{id}', '{port}'].map(expand);
  const varies = (name: string): boolean =>
    /^(SYNCPROOF_(URL|DIR|NOW)|HTTPS?_PROXY)$/i.test(name) || own.some((part) => env[name]?.includes(part));
  return Object.keys(env).filter(varies);
}

function endingOf(status: number): [number | null, string | null] {
  if (status >= 0) return [status, null];
  return [null, Object.entries(constants.signals).find(([, number]) => number === -status)?.[0] ?? 'SIGKILL'];
}

/** Learns from a cold start of a Python client what it imports, and then starts it by a fork. */
export class WarmPython {
  /** A cold start needs these variables to take its notes. */
  readonly env: Record<string, string>;
  readonly #temporary = temporaryFolder('warm');
  readonly #folder = this.#temporary.folder;
  #recipe: Recipe | undefined;
  #parent: ChildProcess | undefined;
  #starts = 0;

  constructor() {
    this.env = { SYNCPROOF_IMPORTS: this.#folder };
  }

  /** Whether a cold start has shown a client that is worth it. */
  get isPossible(): boolean {
    return this.#recipe !== undefined;
  }

  readonly cold: Starter = async (launch, context, start) => {
    const started = await start();
    const exited = started.exited.then((ending) => {
      if (ending[0] === 0) this.#recipe ??= this.#recipeOf(started.pid, launch, context);
      return ending;
    });
    return { ...started, exited };
  };

  readonly warm: Starter = async (launch, _context, start) => {
    const [recipe, parent] = [this.#recipe, this.#parent];
    if (!recipe || !parent?.stdin?.writable || launch.env.PYTHONPATH !== recipe.env.PYTHONPATH) return start();
    const socket = join(this.#folder, String(++this.#starts));
    const server = createServer().listen(socket);
    const connections = on(server, 'connection', { close: ['close'] });
    const giveUp = (): void => void server.close();
    parent.once('exit', giveUp);
    const { SYNCPROOF_IMPORTS, ...env } = launch.env;
    const argv = [...recipe.prefix, ...commandIn(launch).slice(1)].slice(recipe.flags.length);
    const { cwd = process.cwd(), confinement } = launch;
    parent.stdin.write(
      `${JSON.stringify({ socket, env, cwd, confinement, argv, isModule: recipe.flags.includes('-m') })}\n`,
    );
    const sockets: Socket[] = [];
    for await (const [connection] of connections) if (sockets.push(connection) === 3) break;
    parent.off('exit', giveUp);
    server.close();
    const [stdout, stderr, report] = sockets;
    return (stdout && stderr && report && (await forked(stdout, stderr, report))) ?? start();
  };

  /** Starts the process that is forked, and says whether it got through its imports. */
  async open(): Promise<boolean> {
    if (!this.#recipe) return false;
    const { python, flags, env, modules, varying } = this.#recipe;
    const [preloads = ''] = env.PYTHONPATH?.split(delimiter) ?? [];
    const { SYNCPROOF_IMPORTS, ...inherited } = env;
    const parent = spawn(python, [...flags.filter((flag) => flag !== '-m'), join(preloads, 'warm.py')], {
      env: { ...NO_THREADS, ...inherited, TMPDIR: this.#folder },
      stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
      // Ctrl-C must not reach it. It ends with its stdin.
      detached: true,
    });
    this.#parent = parent.on('error', () => {}).setMaxListeners(0);
    parent.stdin?.on('error', () => {}).write(`${JSON.stringify({ modules, varying })}\n`);
    const said = (parent.stdio[3] as Readable).toArray({ signal: AbortSignal.timeout(IMPORT_TIMEOUT_MS) });
    return (await said.catch(() => [])).join('') === 'ready';
  }

  async close(): Promise<void> {
    if (this.#parent?.kill('SIGKILL')) await once(this.#parent, 'exit');
    this.#temporary.remove();
  }

  #recipeOf(pid: number, launch: Launch, context: CommandContext): Recipe | undefined {
    const file = join(this.#folder, `${pid}.json`);
    if (Buffer.byteLength(this.#folder) > MAX_FOLDER_BYTES || !existsSync(file)) return undefined;
    const notes: Notes = JSON.parse(readFileSync(file, 'utf8'));
    const prefix = notes.installed >= MIN_INSTALLED ? prefixOf(notes, commandIn(launch)) : undefined;
    return prefix && { ...notes, prefix, env: launch.env, varying: varyingIn(context) };
  }
}

async function forked(stdout: Socket, stderr: Socket, report: Socket): Promise<Started | undefined> {
  const closed = Promise.all([stdout, stderr].map((it) => once(it, 'close').catch(() => {})));
  const lines = createInterface({ input: report })[Symbol.asyncIterator]();
  const next = async (): Promise<number> => Number((await lines.next()).value);
  const pid = await next();
  return pid > 0 ? { pid, stdout, stderr, closed, exited: next().then(endingOf) } : undefined;
}
