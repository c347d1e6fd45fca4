import { copyFileSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Kernel } from '../kernel.js';
import { ownFolders } from '../watcher.js';
import type { CleanStart } from './clean-start.js';
import type { Copy } from './copy.js';
import type { Credentials } from './credentials.js';
import type { Layout } from './layout.js';
import { below, isInstalled, isWithin, isWithinAny, outermost, realPath, remove, statOf, walk } from './paths.js';
import { bookmarksReadIn, type Stray, straysIn, writeRules } from './strays.js';

/** What all views of one command have in common. */
interface Common {
  layout: Layout;
  kernel: Kernel;
  credentials: Credentials;
  cleanStart: CleanStart | undefined;
  /** Which files the client reads is heard too. That slows it, and one start is enough to show its bookmark. */
  hearsReads: boolean;
  /** Takes what a client has changed or read outside its view, and the bookmarks that it has read anywhere. */
  onStrays(strays: Stray[], bookmarks: string[]): Promise<void>;
}

/** How to start a command so that it is confined. */
export interface Launch {
  argv: string[];
  env: NodeJS.ProcessEnv;
  cwd: string | undefined;
  /** The words for confine.py, with which `argv` already begins where there are any. */
  confinement: string[];
}

const mayHoldState = (folder: string): boolean => basename(folder) !== '__pycache__' && !isInstalled(folder);

/** The user's files as one client sees them, from its first attempt to its last. */
export class View {
  /** What the client writes lies here, under its whole path. */
  readonly #tree: string;
  /** Grows by what the client deletes, which an overlay would otherwise show again at the next start. */
  readonly #gone: Set<string>;
  readonly #ofTheHarness = new Set<string>();
  #strays = 0;

  constructor(
    private readonly files: Common,
    private readonly home: string,
    private readonly copy: Copy,
    private readonly hidden: Set<string>,
    /** Takes what the next view in this place must not find. */
    private readonly release: (spent: string[]) => void,
  ) {
    this.#tree = join(home, 'files');
    this.#gone = new Set(hidden);
    mkdirSync(join(home, 'tmp'), { recursive: true });
    copy.refresh(hidden);
    for (const log of this.#logs) {
      mkdirSync(dirname(below(this.#tree, log)), { recursive: true });
      symlinkSync(below(join(home, 'real'), log), below(this.#tree, log));
    }
  }

  /** Where the client's writes to its working folder, its home and the folders that it was given appear. */
  get folders(): string[] {
    const { folders, home } = this.files.layout;
    return outermost([...folders, home ?? []].flat().filter((it) => this.#isPrivate(it))).map((it) =>
      below(this.#tree, it),
    );
  }

  /** Where syncproof finds a file that the client knows by this path, once the client has written it. */
  pathOf(path: string): string {
    const real = realPath(path);
    return this.#isPrivate(real) ? below(this.#tree, real) : path;
  }

  /** As `pathOf`. Without an overlay, a client that has the whole path of its output built in writes to the real one. */
  outputPathOf(path: string, told: string[]): string {
    const own = this.pathOf(path);
    const isBuiltIn = isAbsolute(path) && !told.some((text) => text.includes(dirname(path)));
    return isBuiltIn && !this.isOverlaid(realPath(path)) && !existsSync(own) ? path : own;
  }

  /** The path by which to change such a file while the client runs, which an overlay must be told of. */
  whileRunning(own: string): string {
    const real = own.slice(this.#tree.length);
    return isWithin(own, this.#tree) && this.isOverlaid(real) ? below(join(this.home, 'running'), real) : own;
  }

  /** As `pathOf`, for syncproof to read or replace a file that the client may not have written. */
  own(path: string): string {
    const [real, own] = [realPath(path), this.pathOf(path)];
    if (!this.isOverlaid(real) || this.#gone.has(real) || existsSync(own) || !statOf(real)?.isFile()) return own;
    mkdirSync(dirname(own), { recursive: true });
    copyFileSync(real, own);
    return own;
  }

  /** As `own`, for a file that syncproof is about to write, and that therefore says nothing of the client. */
  toWrite(path: string): string {
    this.#ofTheHarness.add(realPath(path));
    return this.own(path);
  }

  isOverlaid(real: string): boolean {
    return this.#isPrivate(real) && isWithinAny(real, this.files.layout.overlaid);
  }

  launch(command: string[], given: NodeJS.ProcessEnv, holdsNetwork: boolean): Launch {
    const { layout, kernel } = this.files;
    const temporary = join(this.home, 'tmp');
    const cwd = this.#moved(layout.workingFolder);
    const moved = Object.entries(given).map(([name, value = '']) => [
      name,
      name !== 'HOME' ? this.#moved(value) : layout.movesHome ? below(this.#tree, realPath(value)) : value,
    ]);
    const env = { ...Object.fromEntries(moved), TMPDIR: temporary, TMP: temporary, TEMP: temporary, PWD: cwd };
    const argv = command.map((word) => this.#moved(word));
    // The system's temporary folder, and so syncproof's own folders, may lie within a private one.
    const told = JSON.stringify([argv, env]);
    const ours = ownFolders().filter((folder) => told.includes(basename(folder)));
    const isHeard = holdsNetwork && kernel.holdsNetwork;
    const options = {
      overlay: layout.overlaid,
      share: [...new Set([...layout.shared, ...ours])].filter((path) => isWithinAny(path, layout.overlaid)),
      real: [...new Set(this.#logs.map(dirname))],
      hide: [...this.#gone].filter((path) => this.isOverlaid(path)),
      network: isHeard ? ['on'] : [],
      ...(isHeard && writeRules(layout, ours)),
      reads: isHeard && this.files.hearsReads && !layout.inPlace ? ['on'] : [],
    };
    const words = Object.entries(options).flatMap(([name, values]) => values.flatMap((value) => [name, value]));
    if (words.length === 0) return { argv, env, cwd, confinement: [] };
    const confinement = ['home', this.home, ...words];
    return { argv: [...kernel.launcher, ...confinement, '--', ...argv], env, cwd, confinement };
  }

  /** Why the launcher could not start the last command, if that is how it ended. */
  takeFailure(): string | undefined {
    const file = join(this.home, 'failure');
    const failure = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
    if (failure) rmSync(file);
    return failure;
  }

  /** Takes stock of what a command has written, once it has ended. */
  afterCommand(): void {
    this.saveTokens([...this.#written().keys()]);
  }

  /** Throws if the last command has shown that this view holds too little. */
  async checkStrays(): Promise<void> {
    const strays = straysIn(this.home).slice(this.#strays);
    this.#strays += strays.length;
    const bookmarks = bookmarksReadIn(this.home, this.#tree, this.files.layout);
    remove(join(this.home, 'read.paths'));
    const outside = bookmarks.filter((path) => !this.#isPrivate(path));
    await this.files.onStrays([...strays, ...outside.map((path) => ({ path }))], bookmarks);
  }

  /** Looks at these files, and at all that lies in an overlay, since that is little. */
  saveTokens(paths: string[]): void {
    const layers = this.files.layout.overlaid.flatMap((folder) => [...walk(below(this.#tree, folder), mayHoldState)]);
    const inLayers = layers.flatMap(([own, entry]) => (entry.isFile() ? own.slice(this.#tree.length) : []));
    for (const path of new Set([...paths, ...inLayers])) {
      if (this.#isPrivate(path) && !this.copy.isUntouched(path))
        this.files.credentials.takeFrom(below(this.#tree, path), path);
    }
  }

  /** Where the client was asked to sync, what it wrote shows where it keeps its state. `endings` are its exit statuses. */
  close(endings: (number | null)[]): void {
    const written = [...this.#written()].filter(([path]) => !this.#ofTheHarness.has(path));
    this.release(['tmp', 'work', 'strayed', 'strayed.paths'].map((name) => join(this.home, name)));
    if (endings.length > 0) this.files.cleanStart?.learn(new Map(written), this.hidden, endings.includes(0));
  }

  get #logs(): string[] {
    return this.files.layout.logs.filter((log) => isWithinAny(log, this.files.layout.overlaid));
  }

  #isPrivate(real: string): boolean {
    const { overlaid, copied, shared, logs } = this.files.layout;
    return isWithinAny(real, [...overlaid, ...copied]) && !isWithinAny(real, [...shared, ...logs, ...ownFolders()]);
  }

  /** The text with each path into a copied folder changed to lead into the copy. */
  #moved(text: string): string {
    const { copied, named } = this.files.layout;
    if (copied.length === 0) return text;
    const move = (path: string): string | undefined => {
      const real = named.get(path) ?? (isAbsolute(path) ? realPath(path) : undefined);
      const isProgram = real !== undefined && /[/\\](node_modules|site-packages)[/\\]/.test(real);
      return real && this.#isPrivate(real) && !this.isOverlaid(real) && !isProgram
        ? below(this.#tree, real)
        : undefined;
    };
    const [, flag = '', value = text] = /^([\w-]+=)(.*)$/s.exec(text) ?? [];
    const whole = named.has(value) || existsSync(dirname(value)) ? move(value) : undefined;
    if (whole && !/[:;]/.test(value.slice(2))) return flag + whole + (value.endsWith('/') ? '/' : '');
    return text.replace(/(?<![\w.~}/-])(\/*)(\/[^\s'"=:,;|&<>?]+)/g, (all, slashes, path) => {
      const to = move(path);
      return to ? slashes + to + (path.endsWith('/') ? '/' : '') : all;
    });
  }

  /** The files that differ from the user's, by the user's paths. */
  #written(): Map<string, string> {
    const written = new Map<string, string>();
    for (const [own, entry] of walk(this.#tree, mayHoldState)) {
      const path = realPath(own.slice(this.#tree.length));
      if (entry.isFile() && !this.copy.isUntouched(path)) written.set(path, own);
      // An overlay marks a deletion with a device, which a reader of the output would trip over.
      if (entry.isCharacterDevice() && !lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        this.#gone.add(path);
        rmSync(own);
      }
    }
    return written;
  }
}
