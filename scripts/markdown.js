import { readFileSync } from 'node:fs';

export const code = (text) => `\`${text}\``;

export function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => String(cell ?? '').replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

/** The page with each part between `<!-- generated NAME -->` and `<!-- end -->` made afresh. */
export function filledIn(file, parts) {
  return readFileSync(file, 'utf8').replace(
    /(<!-- generated ([\w-]+) -->\n).*?(<!-- end -->)/gs,
    (_, start, name, end) => `${start}${parts[name]}\n${end}`,
  );
}
