/** A step is a number to add, or a text's difference from the one before. 0 is no change in both. */
function stepped(before, step) {
  if (step === 0) return before ?? 0;
  if (typeof step === 'number') return (before ?? 0) + step;
  const [start, end, middle] = step;
  const text = before ?? '';
  return text.slice(0, start) + middle + text.slice(text.length - end);
}

function tableOf(columns) {
  const rows = (Object.values(columns)[0] ?? []).map(() => ({}));
  for (const [name, steps] of Object.entries(columns)) {
    let value;
    for (const [index, step] of steps.entries()) {
      value = stepped(value, step);
      rows[index][name] = value;
    }
  }
  return rows;
}

/** Reads what `src/html/pack.ts` wrote. */
export async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  const trace = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
  const tables = Object.entries(trace.tables).map(([name, columns]) => [name, tableOf(columns)]);
  return { ...trace, tables: Object.fromEntries(tables) };
}
