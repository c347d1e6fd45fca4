import type { StreamSpec } from '#shared';
import { streamDataset } from '../../model/streams/dataset.js';
import { childrenOf, streamShapeOf } from '../../model/streams/shape.js';
import type { Scenario } from '../../scenarios/schema.js';
import { fitOfApi } from '../../scenarios/streams/fit.js';
import { castScenario } from './casting.js';
import type { Sizing, Staging, StreamPlan } from './plan.js';
import { type StreamSize, sizeOf } from './sizes.js';

/** The scenario as one stream plays it, at that stream's size. */
function settingFor(
  scenario: Scenario,
  spec: StreamSpec,
  size: StreamSize,
  plays: boolean,
  isExact: boolean,
): Scenario {
  const { source } = scenario;
  const ownCap = source.pageCap === 'below-asked' ? source.pageCap : undefined;
  const pageCap = isExact ? undefined : ((plays ? ownCap : undefined) ?? size.pageCap);
  // A parent's children share one time, so no narrower query could get a client past a window among them.
  // Where the API has a window of its own, a client may rightly know that one alone.
  const resultWindow =
    source.resultWindow && plays && !spec.parent && !spec.profile.limit.window ? 2 * size.page + 2 : undefined;
  return { ...scenario, rows: size.rows, source: { ...source, pageCap, resultWindow } };
}

/** Named streams are made small, since a client calls once for each parent, and the scenario is scaled to each. */
export function scaled(
  written: Scenario,
  specs: StreamSpec[],
  { rows, isExact, seed, select, kept }: Sizing & { seed: number; select?: string[]; kept?: string[] },
): Staging {
  const sizes = new Map<StreamSpec, StreamSize>();
  for (const spec of specs) {
    const parent = spec.parent?.stream;
    const parentRows = parent && ((isExact ? parent.data?.length : undefined) ?? sizes.get(parent)?.rows);
    sizes.set(spec, sizeOf(spec, childrenOf(spec, specs).length > 0, parentRows, rows, written.source.fullPages));
  }
  const { set, playedBy } = fitOfApi(written, specs, undefined, kept);
  const isJudged = (spec: StreamSpec): boolean =>
    (select?.includes(spec.name) ?? true) || childrenOf(spec, specs).some(isJudged);
  const played = castScenario(written, { all: specs, playedBy: playedBy.filter(isJudged), sizes, seed });

  const streams = specs.map((spec): StreamPlan => {
    const size = sizes.get(spec) as StreamSize;
    const keyFields = childrenOf(spec, specs).flatMap(({ parent }) => parent?.key ?? []);
    const given = isExact ? spec.data : undefined;
    const shape = streamShapeOf(spec, specs);
    const onlyNewParents = set === 'core' && shape.parent?.findsUpdates === false && !isExact;
    return {
      spec,
      shape,
      scenario: settingFor(played, spec, size, playedBy.includes(spec), given !== undefined),
      rows: size.rows,
      dataset: (partitions) => streamDataset(spec, size.rows, partitions, keyFields),
      given,
      lowCap: size.pageCap,
      placing: { longList: size.longList, onlyNewParents, latePartition: written.source.latePartition },
      askedShare: spec.parent?.nestedAt ? Math.min(1, (2 * (size.longList - size.page)) / size.rows) : 1,
    };
  });
  return { streams, scenario: written, played, isFair: set === 'core', monthly: false };
}
