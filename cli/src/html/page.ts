import { type Content, pageShell } from '#server';

const asset = (name: string): URL => new URL(`../../assets/${name}`, import.meta.url);

/** One self-contained page, with the styles and the script that a scenario's view needs. */
export function htmlPage(title: string, body: Content): string {
  return pageShell({ title, body, styles: [asset('report.css')], scripts: [] });
}
