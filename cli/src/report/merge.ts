// Makes one result of the JSON reports of a check's or a sweep's shards.
import { z } from 'zod';
import { type CaseReport, type FaultFreeReport, KINDS, type Results } from '#server/verdict/report.js';
import { groupBy, InputError, MIB, messageOf, parseJson, readText, someOf, validate } from '#shared';
import { WORST_FIRST } from './cases.js';

const MOST_BYTES = 256 * MIB;

const texts = z.array(z.string());
const count = z.int().min(0);
const finding = z.looseObject({ kind: z.enum(KINDS), count, ids: z.array(z.unknown()), message: z.string() });
const reportSchema = z.looseObject({
  version: z.literal(1, 'expected 1, as in a report that --json wrote'),
  shard: z.object({ index: count, count }).optional(),
  scenarios: z.array(
    z.looseObject({
      name: z.string(),
      status: z.enum(WORST_FIRST),
      runs: count,
      requests: count,
      findings: z.array(finding),
      notCompared: texts,
      notes: texts,
      trials: z.array(z.looseObject({ id: z.string(), request: count })).optional(),
    }),
  ),
  sweep: z
    .looseObject({
      rows: count,
      requests: z.array(z.looseObject({ number: count, method: z.string(), url: z.string() })),
      repeatedIds: texts.default([]),
      refused: texts.default([]),
    })
    .optional(),
});

export type ShardReport = Results & { file: string };

export async function readReport(file: string): Promise<ShardReport> {
  const text = await readText(file, MOST_BYTES);
  try {
    return { ...(validate(reportSchema, parseJson(text), file) as unknown as Results), file };
  } catch (error) {
    if (error instanceof InputError && error.code === 'invalid') throw error;
    throw new InputError('invalid', `${file} is not a report that --json wrote: ${messageOf(error)}`);
  }
}

/** A shard that is missing would turn its failures into a pass. */
function requireAll(reports: ShardReport[]): void {
  const [first] = reports as [ShardReport];
  const kindOf = ({ sweep, seed, shard }: Results): string =>
    `${sweep ? 'a sweep' : `a check with seed ${seed}`}${shard ? ` in ${shard.count} shards` : ''}`;
  const other = reports.find((it) => kindOf(it) !== kindOf(first));
  if (other)
    throw new InputError('invalid', `${first.file} is of ${kindOf(first)}, but ${other.file} is of ${kindOf(other)}.`);
  const byIndex = groupBy(reports, ({ shard }) => shard?.index ?? 1);
  const twice = [...byIndex.values()].find(({ length }) => length > 1)?.map(({ file }) => file);
  if (twice)
    throw new InputError('invalid', `${twice.join(' and ')} hold the same share. Give each job its own --shard.`);
  const total = first.shard?.count ?? 1;
  const absent = Array.from({ length: total }, (_, at) => at + 1).filter((index) => !byIndex.has(index));
  const names = absent.map((index) => `${index}/${total}`);
  if (names.length > 0) throw new InputError('invalid', `No report is given for shard ${someOf(names, 10)}.`);
}

/** Parallel calls come in another order on each machine, so a shard's requests take the numbers that `all` has for them. */
function renumbered({ scenarios, sweep }: Results, all: FaultFreeReport['requests']): CaseReport[] {
  const nameOf = ({ run, label, method, url }: (typeof all)[number]): string => `${run} ${label ?? `${method} ${url}`}`;
  const free = groupBy(all, nameOf);
  const numbers = new Map<number | null, number>();
  for (const request of sweep?.requests ?? []) {
    const known = free.get(nameOf(request))?.shift();
    numbers.set(request.number, known?.number ?? all.push({ ...request, number: all.length + 1 }));
  }
  const moved = <Item extends { request: number | null }>(it: Item): Item => ({
    ...it,
    request: numbers.get(it.request) ?? it.request,
  });
  return scenarios.map((it) => ({ ...it, findings: it.findings.map(moved), trials: it.trials?.map(moved) }));
}

/** A case takes the worst status that any of its shards has. */
function joined(parts: CaseReport[]): CaseReport {
  const ranked = parts.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const [worst] = ranked as [CaseReport];
  if (parts.length === 1) return worst;
  const doubts = ranked.flatMap((it) => it.doubts ?? []);
  return {
    ...worst,
    ...(worst.status === 'not-applicable' && { reason: 'No shard had a trial of it.' }),
    runs: parts.reduce((sum, { runs }) => sum + runs, 0),
    requests: parts.reduce((sum, { requests }) => sum + requests, 0),
    findings: ranked.flatMap(({ findings }) => findings),
    ...(doubts.length > 0 && { doubts }),
    notCompared: [...new Set(parts.flatMap(({ notCompared }) => notCompared))],
    notes: [...new Set(parts.flatMap(({ notes }) => notes))],
    trials: parts.flatMap(({ trials = [] }) => trials).sort((a, b) => a.request - b.request),
  };
}

export function mergeReports(given: ShardReport[]): Results {
  requireAll(given);
  const reports = given.toSorted((a, b) => Number(a.shard?.index) - Number(b.shard?.index));
  const [{ seed, sweep }] = reports as [ShardReport];
  if (!sweep) {
    // Scenarios were dealt out in turn, so this puts them back in the catalogue's order.
    const placed = reports.flatMap(({ scenarios }) => [...scenarios.entries()]);
    return { seed, scenarios: placed.sort(([a], [b]) => a - b).map(([, it]) => it) };
  }
  const requests = [...sweep.requests];
  const cases = reports.flatMap((report) => renumbered(report, requests));
  const refused = [...new Set(reports.flatMap((it) => it.sweep?.refused ?? []))];
  const scenarios = [...groupBy(cases, ({ name }) => name).values()].map(joined);
  return { scenarios, sweep: { ...sweep, requests, refused } };
}
