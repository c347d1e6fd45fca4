import type { Supervisor } from '#server/faults/fault.js';
import { InputError, plural, someOf } from '#shared';
import type { Handler } from '#wire/handler.js';
import type { ServeOptions } from '#wire/serve.js';
import type { StreamRows, StreamSpec } from '../output/streams.js';
import type { Hurry } from '../process/hurry.js';

export interface Outcome {
  /** Whether the attempt claims to be complete. */
  complete: boolean;
  /** Completes "The client …", as in "exited 1". */
  ended: string;
  /** The end of what it wrote to stderr, or its error. */
  log: string;
}

/** What a client holds, by stream. */
export type Tables = Map<string, StreamRows>;

/** A client under test, set up for one scenario or trial. Its state and its output last between attempts. */
export interface Client {
  /** One start of the client. When `stop` aborts, it must end at once. `label` names the attempt in a kept log. */
  attempt(stop: AbortSignal, label: string): Promise<Outcome>;
  read(): Promise<Tables>;
  /** Makes the output unwritable until the attempt ends. */
  blockOutput?(): void;
  /** Lets the output grow by only so many bytes until the attempt ends. */
  fillDisk?(room: number): void;
  /** Brings forward the deadline of a call that gets no answer. The signal aborts once there is none left to wait for. */
  hold?(): AbortSignal;
  /** Ends its backoffs early from now on, or no longer. */
  hurry?(hurry: Hurry | undefined): void;
  /**
   * Until the attempt ends, tells of each save: a file that it has written, or a state that it has printed.
   * `onSave` says whether it has killed the client for it.
   */
  watchSaves?(onSave: (name: string) => boolean): void;
  /** The other hosts that it called in vain. */
  refused(): string[];
  close(): Promise<void>;
}

/** The API that one client is to meet. */
export interface Setup {
  /** The name of its scenario or trial. */
  name: string;
  /** What `{id}` stands for. By default, a word that no other client gets. */
  id?: string;
  handler: Handler;
  serve?: ServeOptions;
  /** The API's time in ISO form, where it has one of its own. */
  now?(): string;
  /** The streams to read, in place of those that the user named. */
  streams?: StreamSpec[];
  /** Some of the harness's `streams`. The client is told to sync only these, and their parents. */
  select?: string[];
  /** `fillDisk` may be called. */
  fillsDisk?: boolean;
  /** The client's calls reach the real API. */
  live?: boolean;
  /** The requests so far as JSON Lines, which are saved beside a folder that is kept. */
  journal?(): string;
  signal?: AbortSignal;
}

/** A way of running a client: as a process, or as a function. */
export interface Harness {
  supports: (keyof Supervisor)[];
  /** What to tell the user whose client never called the API. `log` is what the client said of it. */
  hookUp(log?: string): string | undefined;
  /** The streams that the client can be told to sync apart, as a tap or a source can. */
  streams?(): string[];
  /**
   * A harness that starts the same client sooner. It is undefined until an attempt has shown that there may be one, and
   * resolves to undefined where there is none after all.
   */
  warmed?(): Promise<Harness | undefined> | undefined;
  /** Serves the handler, and sets a client up against it. */
  open(setup: Setup): Promise<Client>;
}

/** Rows that were there before the client ran would hide any that it loses. */
export function requireEmpty(tables: Tables): void {
  const held = [...tables.values()].reduce((sum, { rows }) => sum + rows.length, 0);
  if (held === 0) return;
  const problem = `The output had ${plural(held, 'row')} before the client ran, so it could pass by doing nothing.`;
  const advice = 'Put the output in {dir}, name it with {id}, or empty it first, as --setup can.';
  throw new InputError('output-not-empty', `${problem} ${advice}`);
}

/** Opens a client for as long as `use` needs it. */
export async function withClient<T, C extends Client>(
  harness: { open(setup: Setup): Promise<C> },
  setup: Setup,
  use: (client: C) => Promise<T>,
): Promise<T> {
  setup.signal?.throwIfAborted();
  const client = await harness.open(setup);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

/** One sentence for a report, or none where no call was refused. */
export function describeRefused(hosts: string[]): string[] {
  const choices = '--intercept takes such calls, --allow-host lets them through, and --ignore-host drops them quietly';
  return hosts.length > 0 ? [`Calls to ${someOf(hosts, 10)} were refused: ${choices}.`] : [];
}
