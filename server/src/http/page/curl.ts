import type { Profile } from '#shared';

/** Double quotes work in every shell, so they are used wherever nothing inside them is special. */
function quoted(word: string): string {
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

/** A command that fetches the first three rows. A configured credential is not given away: TOKEN stands for it. */
export function curlLine({ path, method, body, limit, auth }: Profile, origin: string): string {
  const url = origin + path.replace(/(?<=\/)\{[^/]*/g, 'example');
  const pairs = String(new URLSearchParams({ [limit.param]: '3' }));
  const words = ['curl'];
  if (auth.type !== 'none' && !auth.optional) {
    words.push('-H', quoted(`${auth.header}: ${auth.type === 'bearer' ? 'Bearer ' : ''}TOKEN`));
  }
  if (method === 'GET') words.push(quoted(`${url}?${pairs}`));
  else if (body === 'form') words.push('-d', quoted(pairs), quoted(url));
  else {
    const json = JSON.stringify({ [limit.param]: 3 });
    words.push('-H', quoted('content-type: application/json'), '-d', quoted(json), quoted(url));
  }
  return words.join(' ');
}
