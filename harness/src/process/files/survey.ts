// Which of the user's files a client may write, as far as its command and its variables show.
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { findProgram } from '../programs.js';
import { isEnvironment, isInstalled, isSource, isWithin, isWithinAny, realPath, statOf, walk } from './paths.js';

export const STATE_WORD =
  /(^|[^a-z])((sync)?state|bookmarks?|checkpoints?|cursors?|watermark|marker|offset|pos(ition)?|progress|since|last)([^a-z]|$)/i;
const DATA_WORD = /(^|[^a-z])(out(put)?|token|db|database|sqlite3?|duckdb|jsonl?|csv)([^a-z]|$)/i;
export const SYSTEM = /^\/(dev|proc|sys|run|bin|sbin|lib\w*|usr\/(?!src\/|local\/(?!bin|lib))[^/]+)(\/|$)/;
/** Tools fill these so that their next start is quick, and each start would otherwise be a first one. */
export const CACHES =
  `.cache/uv .cache/pip .cache/pypoetry .cache/go-build .local/share/uv .local/share/pipx .local/pipx
  .local/share/virtualenvs .virtualenvs .local/lib .pyenv .npm .m2 .gradle go/pkg`.split(/\s+/);
/** The same in the working folder. */
const OWN_CACHES = ['.meltano/extractors', '.meltano/loaders'];
const MOST_NEARBY = 2000;

export interface Survey {
  workingFolder: string;
  home: string | undefined;
  /** The working folder, those that the command names, those of its scripts, and those that its links lead to. */
  folders: string[];
  /** The files that the command or a variable names, by the text that names each. Some do not exist yet. */
  named: Map<string, string>;
  /** New files that are named by their whole path, and are no state or data. The user asked for these, as for a log. */
  logs: string[];
  /** Python environments and the caches of tools, which all clients share. */
  installed: string[];
  /** The named files, and those near the top of the working folder. None is source code. */
  nearby: string[];
}

/** Whether a file is called what a client's state is called. */
export const looksLikeState = (path: string, { workingFolder }: Survey): boolean =>
  STATE_WORD.test(isWithin(path, workingFolder) ? relative(workingFolder, path) : basename(path));

/** Whether a folder can be one job's, as the root, the home folder and the temporary one cannot. */
export const isOwnFolder = (path: string, home: string | undefined): boolean =>
  path !== dirname(path) && ![realPath(tmpdir()), '/tmp'].some((it) => isWithin(it, path)) && path !== home;

/** Each text that may be a path, with the flag or the variable that it is the value of. */
function mentions(command: string[], env: NodeJS.ProcessEnv, own: string[]): [label: string, text: string][] {
  // The text of a Python or Node script is not read, since its strings are mostly pieces of paths and of URLs.
  const isShellText = (index: number): boolean => /\b(ba|z|da)?sh -\w*c$/.test(command.slice(0, index).join(' '));
  const words = command.flatMap((word, index) => (isShellText(index) ? word.split(/[\s'";|&<>]+/) : word));
  const inCommand = words.map((word, index): [string, string] => {
    const [, flag, value] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
    return flag && value ? [flag, value] : [/^-.*/.exec(words[index - 1] ?? '')?.[0] ?? '', word];
  });
  // The shell's variables name many files that are not the client's, so a file that exists needs a telling name.
  const inVariables = Object.entries(env).flatMap(([name, value = '']): [string, string][] => {
    const isTelling = STATE_WORD.test(name) || (DATA_WORD.test(name) && !statOf(value)?.isDirectory());
    return own.includes(name) || isTelling || !existsSync(value) ? [[name, value]] : [];
  });
  return [...(isSource(command[0] ?? '') ? inCommand : inCommand.slice(1)), ...inVariables]
    .map(([label, text]): [string, string] => [label, text.replace(/^(sqlite|duckdb|file):\/\/\/?(?=\/)/, '')])
    .filter(([, text]) => text !== '' && text.length < 1024 && !/[{\n\0]|..:\//.test(text));
}

function lookAround(folder: string): { files: string[]; environments: string[]; links: string[] } {
  const [files, environments, links]: [string[], string[], string[]] = [[], [], []];
  const enters = (path: string): boolean => {
    if (isEnvironment(path)) environments.push(path);
    return dirname(path) === folder && !isInstalled(path) && !basename(path).startsWith('syncproof-');
  };
  for (const [path, entry] of walk(folder, (path) => files.length < MOST_NEARBY && enters(path))) {
    if (entry.isFile()) files.push(path);
    if (entry.isSymbolicLink() && existsSync(path) && !isInstalled(path)) links.push(path);
  }
  return { files, environments, links };
}

/** `own` are the variables of the config, and `outputs` the files and folders in which the rows are looked for. */
export function survey(command: string[], own: Record<string, string>, outputs: string[]): Survey {
  const env = { ...process.env, ...own };
  const workingFolder = realPath('.');
  const home = statOf(homedir())?.isDirectory() && dirname(homedir()) !== homedir() ? realPath(homedir()) : undefined;
  const [folders, logs, named] = [[workingFolder], [] as string[], new Map<string, string>()];

  for (const [label, text] of mentions(command, env, Object.keys(own))) {
    const path = realPath(text);
    const stats = statOf(path);
    if (SYSTEM.test(path) || path.split(sep).some((name) => /^(node_modules|site-packages)$/.test(name))) continue;
    // `/users` or `/orders.json` is far more often the path of a URL.
    const isTopLevel = dirname(dirname(path)) === dirname(path);
    if (isTopLevel && !stats?.isFile() && !(stats && /dir|folder|out|state/i.test(label))) continue;
    const isData = [STATE_WORD, DATA_WORD].some((word) => word.test(`${label} ${basename(path)}`));
    if (stats?.isDirectory() || (stats && isSource(path))) {
      const folder = stats.isDirectory() ? path : dirname(path);
      if (isOwnFolder(folder, home) && !isInstalled(folder)) folders.push(folder);
    } else if (stats?.isFile()) named.set(text, path);
    else if (stats || !text.includes(sep) || !statOf(dirname(path))?.isDirectory()) continue;
    else if (isData || isWithinAny(path, outputs)) named.set(text, path);
    else if (isAbsolute(text)) logs.push(path);
  }

  // The client's code alone may name its output.
  for (const output of outputs.filter((it) => !isWithinAny(it, [...folders, ...named.values()]))) {
    const folder = statOf(output)?.isDirectory() ? output : dirname(output);
    if (statOf(folder) && isOwnFolder(folder, home) && !isWithin(workingFolder, folder)) folders.push(folder);
    else if (statOf(output)?.isFile()) named.set(output, output);
  }

  const { files, environments, links } = lookAround(workingFolder);
  // A deployed job often keeps its state behind a link, as in `data -> /srv/shared/data`.
  for (const link of links) {
    const path = realPath(link);
    const isFolder = statOf(path)?.isDirectory();
    const folder = isFolder ? path : dirname(path);
    if (!isFolder && ![STATE_WORD, DATA_WORD].some((word) => word.test(basename(link)))) continue;
    if (SYSTEM.test(path) || isWithin(path, workingFolder) || isInstalled(folder)) continue;
    files.push(...(isFolder ? lookAround(path).files : [path]));
    if (isOwnFolder(folder, home)) folders.push(folder);
  }
  const program = findProgram(command[0] ?? '', env.PATH);
  const prefixes = program ? [program, realPath(program)].map((file) => dirname(dirname(file))) : [];
  // An environment may have been made in the project's own folder.
  const libraries = [...environments, ...prefixes.filter(isEnvironment)].map((it) => join(it, 'lib'));
  const caches = [...(home ? CACHES.map((it) => join(home, it)) : []), ...OWN_CACHES];
  const installed = [...libraries, ...caches]
    .filter((it) => existsSync(it))
    .map(realPath)
    .filter((it) => !isWithin(workingFolder, it));
  const nearby = [...new Set([...named.values(), ...files])].filter((path) => !isSource(path) && existsSync(path));
  return { workingFolder, home, folders, named, logs, installed, nearby };
}
