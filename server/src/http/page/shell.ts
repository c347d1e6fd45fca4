import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type Content, Html, html } from './html.js';

export interface PageParts {
  title: string;
  body: Content;
  /** Files that are copied into the page. The scripts are joined into one module, in this order. */
  styles: URL[];
  scripts: URL[];
}

export const serverAsset = (name: string): URL => new URL(`../../../assets/${name}`, import.meta.url);

const joined = (files: URL[]): string => files.map((file) => readFileSync(file, 'utf8')).join('\n');

/** A page that needs no other file. Its policy lets no script run but its own, and its icon spares a request. */
export function pageShell({ title, body, styles, scripts }: PageParts): string {
  // Joined, the scripts share one scope, which takes the place of their imports.
  const script = joined([serverAsset('dom.js'), ...scripts]).replace(/^import [^;]+;\n/gm, '');
  const digest = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${digest}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'`;
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="icon" href="data:,">
      <title>${title}</title>
      <style>${new Html(joined([serverAsset('base.css'), ...styles]))}</style>
    </head>
    <body>
      <main>${body}</main>
      <script type="module">${new Html(script)}</script>
    </body>
    </html>
  `.markup;
}
