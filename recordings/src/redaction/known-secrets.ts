// The secrets that a client is given, which are then found wherever it sends or prints them.
import { MIB, smallFile } from '#shared';
import { Place } from '../messages/place.js';
import { isLabel } from './echo-scope.js';
import { ExchangeWalker } from './exchange-walker.js';
import { SecretFinder } from './secret-finder.js';

export interface KnownSecret {
  value: string;
  /** The variable, flag or field that holds it. */
  name: string;
  /** In words for the user, such as `variable API_KEY`. */
  where: string;
}

/** Where a client finds its settings without being told. */
const USUAL_FILES = ['.env', '.env.local', '.dlt/secrets.toml', 'config.json', 'secrets/config.json'];
const CONFIG_FILE = /\.(json|ya?ml|toml|ini|cfg|conf|properties|env)$|(^|\/)\.env\b/i;
const SETTING_LINE =
  /^[ \t-]*(?:export +)?["']?([\w.-]+)["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\n]*?))(?:[ \t]+#.*)?\r?$/gm;
/** A name that ends so is a secret's among settings, although in an API's rows it seldom is. */
const SETTING_NAME = /(^|[-_.])(key|pat|pass|pw|auth|dsn)$/i;
/** The shell's own, and those that name a secret or say where it is. */
const NO_SECRET =
  /^(OLD)?PWD$|^(XDG|TERM|ITERM)_SESSION_ID$|(primary|sort|partition|cursor|replication|public|gpg)[-_]?key$/i;
const PATH = /^(~|\.{0,2})\/[\w./-]*\.\w{2,5}$/;

/** The credentials in one value, by its name and by its form: a URL's password, a header, a token of a known shape. */
function secretsIn(name: string, value: string, where: string): KnownSecret[] {
  const isScheme = /auth$/i.test(name) && isLabel(value);
  if (NO_SECRET.test(name) || isScheme || PATH.test(value) || /^\{\w+\}$/.test(value)) return [];
  const finder = new SecretFinder();
  const walker = new ExchangeWalker(finder);
  const [, header, text = ''] = /^([A-Za-z][\w-]*): *(?!\/\/)(\S.*)$/.exec(value) ?? [];
  const root = new Place(true);
  if (/^(u|user|auth|login|proxy-user)$/.test(name) && /^[^:/]*:./.test(value)) {
    walker.value(value.slice(value.indexOf(':') + 1), root.child('field', 'password'));
  } else if (header && /^(H|headers?)$/.test(name)) walker.header(header.toLowerCase(), text, root);
  else {
    const isSecret =
      SETTING_NAME.test(name) &&
      !/:\/\//.test(value) &&
      (!/(key|auth)$/i.test(name) || (value.length >= 8 && /\d/.test(value)));
    walker.value(value, root.child('field', isSecret ? 'password' : name));
  }
  const isUserName = (found: string): boolean => found.length < 16 && value.includes(`//${found}:`);
  return [...finder.secrets].flatMap(([found, { kind, where: field }]) => {
    const isWhole = found === value || /^(u|user)$/.test(name);
    const own = field.replace(/^\w+ /, '').replace('user info credentials', 'login');
    return kind === 'secret' && !isUserName(found) ? { value: found, name: isWhole && name ? name : own, where } : [];
  });
}

export function secretsOfEnvironment(env: Record<string, string | undefined>): KnownSecret[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value ? secretsIn(name, value.trim(), `variable ${name}`) : [],
  );
}

export function secretsOfCommand(words: string[]): KnownSecret[] {
  return words.flatMap((word, index) => {
    const [, flag = ''] = /^--?(\w[\w.-]*)$/.exec(words[index - 1] ?? '') ?? [];
    const [, name = word.startsWith('-') ? '' : flag, value = word] =
      /^-{0,2}(\w[\w.-]*)=(?!=*$)(.*)$/s.exec(word) ?? [];
    const own = secretsIn(name, value, 'the command line');
    // A word may be a whole line for a shell.
    const inner = /\s/.test(word)
      ? [...word.matchAll(/(?:[^\s"']|"[^"]*"|'[^']*')+/g)].map(([it]) => it.replace(/["']/g, ''))
      : [];
    return [...own, ...(inner.length > 1 ? secretsOfCommand(inner) : [])];
  });
}

/** The secrets in the config files that a command names, and in those that clients usually read. */
export function secretsOfFiles(words: string[]): KnownSecret[] {
  const named = words.flatMap((word) => [word, ...word.split(/[\s="']/)]).filter((word) => CONFIG_FILE.test(word));
  return [...new Set([...named, ...USUAL_FILES])].flatMap((file) => {
    const text = new TextDecoder().decode(smallFile(file, MIB));
    const isJson = text.trimStart().startsWith('{');
    const fields = [...text.matchAll(isJson ? /"([\w.-]+)"\s*:\s*"([^"\\\n]+)"/g : SETTING_LINE)];
    const inFields = fields.flatMap(([, name = '', ...values]) => secretsIn(name, values.join(''), file));
    // What begins so is a list, a block or a reference to a variable.
    return [
      ...(isJson ? secretsIn('', text, file) : []),
      ...inFields.filter(({ value }) => !/^([[{|>]|\$[{A-Z])/.test(value)),
    ];
  });
}
