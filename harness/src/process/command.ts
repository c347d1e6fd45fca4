import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { InputError, messageOf } from '#shared';
import type { CommandContext } from './context.js';
import type { Launch } from './files/view.js';
import { killBetweenWrites, killTree, running } from './kill.js';
import { endWithUs } from './watcher.js';

const STDERR_TAIL_BYTES = 16_000;
const PIPE_DRAIN_MS = 2000;

export interface CommandOptions {
  /** Let the command write straight to this process's stderr, and to its stdout unless `onStdout` takes that. */
  inherit?: boolean;
  /** Give the command this process's stdin and terminal, so that it can ask for a password. */
  interactive?: boolean;
  /** Gets the id of its process group. */
  onStart?: (group: number) => void;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
  /** Aborting kills the command and its children at once. */
  signal?: AbortSignal;
  /** The command is killed if it runs longer. */
  timeoutMs?: number;
  /** Leave alive what the command started in the background, as a setup command may. */
  leaveChildren?: boolean;
  starter?: Starter;
}

/** A command that runs, as the leader of its process group. */
export interface Started {
  pid: number;
  stdout: Readable | null;
  stderr: Readable | null;
  exited: Promise<[code: number | null, signal: string | null]>;
  /** Resolves once its pipes are closed. */
  closed: Promise<unknown>;
}

/** Stands between a command and its start. `spawnIt` starts it in the ordinary way. */
export type Starter = (launch: Launch, context: CommandContext, spawnIt: () => Promise<Started>) => Promise<Started>;

export interface CommandResult {
  /** Null where a signal ended it. */
  code: number | null;
  signal: string | null;
  stderrTail: string;
}

/** Completes "The command …". */
export const ending = ({ code, signal }: CommandResult): string =>
  code === null ? `was ended by ${signal}` : `exited ${code}`;

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

function cannotStart([program = '']: string[], why: string): InputError {
  const hint = /\s/.test(program) ? ' It runs without a shell, so give the program and each argument apart.' : '';
  const reason = why === 'ENOENT' ? `no such program.${hint}` : `${why}.`;
  return new InputError('cannot-start', `Cannot start "${program}": ${reason}`);
}

async function spawnCommand({ argv, env, cwd }: Launch, options: CommandOptions): Promise<Started> {
  const [program = '', ...args] = argv;
  const stdout = options.inherit && !options.onStdout ? 'inherit' : 'pipe';
  const child = spawn(program, args, {
    env,
    cwd,
    stdio: [options.interactive ? 'inherit' : 'ignore', stdout, options.inherit ? 'inherit' : 'pipe'],
    // A process in a group of its own cannot open the terminal.
    detached: process.platform !== 'win32' && !(options.interactive && hasTerminal()),
  });
  await once(child, 'spawn');
  const [exited, closed] = [once(child, 'exit') as Started['exited'], once(child, 'close')];
  return { pid: child.pid as number, stdout: child.stdout, stderr: child.stderr, exited, closed };
}

/** Runs a user's command without a shell, in its view of the caller's folder and in a process group of its own. */
export async function runCommand(
  argv: string[],
  context: CommandContext,
  options: CommandOptions = {},
): Promise<CommandResult> {
  const { view, isHeld = false } = context;
  const [words, given] = [argv.map(context.expand), { ...process.env, ...context.env }];
  const launch = view?.launch(words, given, isHeld) ?? { argv: words, env: given, cwd: undefined, confinement: [] };
  const spawnIt = (): Promise<Started> => spawnCommand(launch, options);
  const child = await (options.starter?.(launch, context, spawnIt) ?? spawnIt()).catch((cause) => {
    throw cannotStart(words, cause.code === 'ENOENT' ? 'ENOENT' : messageOf(cause));
  });
  running.add(child.pid);
  options.onStart?.(child.pid);
  const forget = endWithUs({ group: child.pid });

  let tail = Buffer.alloc(0);
  child.stdout?.on('data', (chunk: Buffer) => options.onStdout?.(chunk));
  child.stderr?.on('data', (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk]).subarray(-STDERR_TAIL_BYTES);
    options.onStderr?.(chunk);
  });
  const kill = (): void => void killBetweenWrites(child.pid);
  options.signal?.addEventListener('abort', kill);
  if (options.signal?.aborted) kill();
  const deadline = options.timeoutMs === undefined ? undefined : setTimeout(kill, options.timeoutMs);

  const [code, signal] = await child.exited;
  running.delete(child.pid);
  clearTimeout(deadline);
  options.signal?.removeEventListener('abort', kill);
  if (!options.leaveChildren) killTree(child.pid);
  forget();
  view?.afterCommand();
  // A child that lives on holds the pipes open for ever.
  await Promise.race([child.closed, sleep(PIPE_DRAIN_MS, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  const failure = view?.takeFailure();
  if (failure) throw cannotStart(words, failure);
  await view?.checkStrays();
  // A word that was cut may be the end of a secret, which could no longer be told as one.
  const whole = tail.length < STDERR_TAIL_BYTES ? tail.toString() : tail.toString().replace(/^\S{0,4000}/, '');
  return { code, signal, stderrTail: whole.trim() };
}
