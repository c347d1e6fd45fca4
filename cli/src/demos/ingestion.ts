import { formatCount } from '#shared';
import { type Cell, type Demo, loss, type Story, type Table, wrongIf } from './demo.js';
import { ingestionFigures, type StrategyFigures } from './ingestion-figures.js';
import { CHECKS } from './pipeline/checks.js';

const ratio = (value: number): string => (value === 0 ? '0' : value.toFixed(4));
const twoPlaces = (value: number): string => value.toLocaleString('en-US', { minimumFractionDigits: 2 });

function strategyTable(strategies: StrategyFigures[]): Table {
  return {
    caption: 'Four strategies, after twelve monthly runs',
    head: [
      'strategy',
      'transported',
      'held',
      'missing',
      'stale',
      'consumption rows',
      'row ratio',
      'distribution width',
    ],
    rows: strategies.map((it) => [
      it.strategy,
      it.transported,
      it.held,
      loss(it.missing),
      loss(it.stale),
      it.consumptionRows,
      ratio(it.rowRatio),
      wrongIf(it.distributionWidth > 0, ratio(it.distributionWidth)),
    ]),
  };
}

function regionTable({ regions }: StrategyFigures): Table {
  return {
    caption: 'What is served after the strategy period: mean monthly consumption in m3',
    head: ['region', ...regions.map(({ region }) => region)],
    rows: [
      ['true', ...regions.map(({ truth }) => twoPlaces(truth))],
      ['served', ...regions.map(({ served }) => twoPlaces(served))],
      ['error', ...regions.map(({ error }) => wrongIf(error !== 0, twoPlaces(error)))],
    ],
  };
}

function checkTable({ stages, checks }: StrategyFigures): Table {
  const cellOf = (name: string, index: number): Cell => {
    const result = checks.find(({ check, stage }) => check === name && stage === index + 1);
    if (!result) return '';
    const value = result.value > 0 ? ` (${ratio(result.value)})` : '';
    return wrongIf(result.fired, `${result.fired ? 'fires' : 'ok'}${value}`);
  };
  return {
    caption: "The pipeline's own checks after the strategy period, stage by stage",
    head: ['stage', ...stages.map(({ name }, index) => `${index + 1} ${name}`)],
    rows: [
      ['rows out', ...stages.map(({ rows }) => rows)],
      ['rows dropped', ...stages.map(({ dropped }) => dropped)],
      ...CHECKS.map(({ name, tolerance }) => [
        tolerance > 0 ? `${name} ≤ ${tolerance}` : name,
        ...stages.map((_, index) => cellOf(name, index)),
      ]),
    ],
  };
}

async function run(): Promise<Story> {
  const { period, figures } = await ingestionFigures();
  const { strategies, graph, sameOnRerun } = figures;
  const { missing, stale, checks } = period.figures;
  const fired = checks.filter((it) => it.fired).map(({ check, stage }) => `the ${check} check, at stage ${stage}`);
  const cost = (name: string): string => formatCount(strategies.find((it) => it.strategy === name)?.transported ?? 0);
  return {
    figures,
    flaw: [
      `Meter readings are synced once a month for a year. Some July readings arrive a month late, and some subscribers
       are filed under the wrong region until October. \`full\` reads everything again, \`changes\` follows the change
       feed and \`cursor\` resumes from (tick, id). \`period\` asks only for new months, so it never sees either repair.`,
      `Behind the sync, five stages screen the readings, dedupe them, take each month's consumption, sum it by region and
       month, and serve each region's mean. They run in the order of a graph of ${graph.tasks} tasks and ${graph.edges}
       edges${graph.cycle ? ', which refuses a cycle' : ''}.`,
    ],
    loss: [
      strategyTable(strategies),
      `Row ratio is how far the number of rows is off. Distribution width is how far the worst sum of a region and month
       is off. Both are shares of the true value.`,
      regionTable(period.figures),
      checkTable(period.figures),
      `Every region is wrong, and the row count stays green. All that fires is ${fired.join(' and ')}, and it names no
       row. A rerun gives ${sameOnRerun ? 'the same' : 'another'} result. The verdict compares ids and values, and names
       all ${missing + stale} rows.`,
      { verdictOn: 'the strategy period', result: period.result },
    ],
    cure: [
      `Ask for what the source wrote since the last sync, whichever month it is about. \`changes\` and \`cursor\` end as
       exact as \`full\`, and the cursor moves ${cost('cursor')} rows where \`full\` moves ${cost('full')}.`,
      'Test your own client: `syncproof check --scenario meter-year -- COMMAND`',
    ],
  };
}

export const ingestion: Demo = { name: 'ingestion', title: "Lost rows get past a pipeline's checks", run };
