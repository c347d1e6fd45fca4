export { parseArgsStringToArgv as splitCommand } from 'string-argv';

/** Why `text` cannot run without a shell, or undefined where it can. */
export function commandProblem(text: string): string | undefined {
  const bare = text.replace(/"[^"]*"|'[^']*'/g, '_');
  if (bare.trim() === '') return 'the command is empty';
  if (/["']/.test(bare)) return 'a quote in the command is not closed';
  const [, syntax] = /(?:^|\s)(\|\|?|&&|;|\d?>[>&\d]*|<)(?:\s|$)/.exec(bare) ?? /^\s*(\w+=)/.exec(bare) ?? [];
  return syntax && `the command runs without a shell, so "${syntax}" does not work. Put it in a script and run that`;
}
