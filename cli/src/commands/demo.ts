import { Argument, type Command } from 'commander';
import { writeText } from '#shared';
import type { Shown } from '../demos/demo.js';
import { DEMOS } from '../demos/index.js';
import { demoJson } from '../demos/show/json.js';
import { demoPage } from '../demos/show/page.js';
import { demoText } from '../demos/show/terminal.js';

async function show(wanted: string | undefined, { json, html }: { json?: string; html?: string }): Promise<void> {
  const shown: Shown[] = [];
  for (const { name, title, run } of DEMOS.filter((demo) => wanted === undefined || demo.name === wanted)) {
    const demo = { name, title, ...(await run()) };
    console.log(`${shown.length > 0 ? '\n\n' : ''}${demoText(demo)}`);
    shown.push(demo);
  }
  if (json) await writeText(json, demoJson(shown));
  if (html) await writeText(html, demoPage(shown));
  if (html) console.log(`\nOpen ${html} in a browser.`);
}

export function register(program: Command): void {
  const names = DEMOS.map(({ name }) => name);
  const width = Math.max(...names.map((name) => name.length));
  program
    .command('demo')
    .description('show how a sync loses rows, and the cure')
    .addArgument(new Argument('[name]', 'the demo to run; without one, all of them').choices(names))
    .option('--json <file>', 'write the figures as JSON')
    .option('--html <file>', 'write one page that works offline, with plots and maps of the lost rows')
    .addHelpText('after', `\nDemos:\n${DEMOS.map(({ name, title }) => `  ${name.padEnd(width)}  ${title}`).join('\n')}`)
    .action(show);
}
