import { stringifyJson } from '#shared';
import type { Shown } from '../demo.js';

function entryOf({ name, title, figures, loss }: Shown): object {
  const shown = loss.find((block) => typeof block === 'object' && 'verdictOn' in block);
  return { name, title, figures, verdict: shown?.result.report ?? null };
}

export function demoJson(demos: Shown[]): string {
  return `${stringifyJson({ version: 1, demos: demos.map(entryOf) }, 2)}\n`;
}
