// Turns a scenario that was written for one listing into writes and faults that each name a stream.
import type { StreamSpec } from '#shared';
import { FAULTS, type FaultSpec } from '../../faults/index.js';
import { childrenOf } from '../../model/streams/shape.js';
import type { Write } from '../../model/writes.js';
import type { Scenario } from '../../scenarios/schema.js';
import { isKind, streamsFor } from '../../scenarios/streams/targets.js';
import { faultsAimedByHand, writesFor } from './by-hand.js';
import type { StreamSize } from './sizes.js';

/** A run's faults reach at most so many streams, so that a check's time does not grow with their number. */
const FAULTED_STREAMS = 6;
/** So many of those get every fault. The others get one each. */
const LEADERS = 2;

const AMOUNTS = new Set(['update', 'delete', 'restore']);

export interface Cast {
  all: StreamSpec[];
  /** The streams on which the scenario is fair. */
  playedBy: StreamSpec[];
  sizes: Map<StreamSpec, StreamSize>;
  seed: number;
}

/** A write of a scenario with `rows` rows, at the size of one stream. */
function resized(write: Write, rows: number, spec: StreamSpec, size: StreamSize): Write {
  const scaled = <Other>(amount: number | Other, least = 1): number | Other =>
    typeof amount === 'number' && amount > 0 && !write.exact
      ? Math.max(least, Math.round((amount * size.rows) / rows))
      : amount;
  const slice = (it: Write['withhold']): Write['withhold'] => it && { from: scaled(it.from), count: scaled(it.count) };
  const listings = Math.max(1, spec.partitions.length);
  const insert = write.hardValues ? write.insert : scaled(write.insert, listings);
  const count = typeof insert === 'number' ? insert : size.rows;
  // Ties have to span a page in each partition, as they do in a source of full size.
  const mostTicks = write.stream ? count : Math.floor(count / (listings * (size.page + 1)));
  const amounts = Object.entries(write)
    .filter(([key]) => AMOUNTS.has(key))
    .map(([key, amount]) => [key, scaled(amount)]);
  return {
    ...write,
    ...Object.fromEntries(amounts),
    ...(insert !== undefined && { insert }),
    ...(write.ticks && { ticks: spec.parent && !write.stream ? 1 : Math.max(1, Math.min(write.ticks, mostTicks)) }),
    ...(write.withhold && { withhold: slice(write.withhold) }),
    ...(write.miswrite && { miswrite: slice(write.miswrite) }),
  };
}

function castWrites(writes: Write[], rows: number, { all, playedBy, sizes }: Cast): Write[] {
  return writesFor(writes, all).flatMap(([write, spec]) => {
    // A write that names its stream was written for it, and is taken as it is.
    if (write.stream !== undefined && !isKind(write.stream)) return [write];
    const { insert, ticks, spread, including, stream } = write;
    const fair = playedBy.includes(spec) ? write : insert !== undefined && { insert, ticks, spread, including, stream };
    return fair ? [{ ...resized(fair, rows, spec, sizes.get(spec) as StreamSize), stream: spec.name }] : [];
  });
}

/** A parent, preferably with partitions, and a child come first. The seed says which others follow. */
function inFaultOrder(streams: StreamSpec[], { all, seed }: Cast): StreamSpec[] {
  const start = (seed + streams.length - 1) % streams.length;
  const turned = [...streams.slice(start), ...streams.slice(0, start)];
  const weight = (spec: StreamSpec): number =>
    Number(childrenOf(spec, all).length > 0) + 2 * Number(spec.partitions.length > 1);
  const top = turned.filter(({ parent }) => !parent).toSorted((a, b) => weight(b) - weight(a))[0];
  const leaders = [top, turned.find(({ parent }) => parent)].filter((it) => it !== undefined);
  return [...new Set([...leaders, ...turned])].slice(0, FAULTED_STREAMS);
}

/** A listing of children truly gives a 404, once its parent is deleted, so no client could take that for a fault. */
const isTrueAnswer = (fault: FaultSpec, { parent }: StreamSpec): boolean =>
  fault.stream === undefined && fault.fault === 'error' && fault.status === 404 && parent !== undefined;

function castFaults(faults: FaultSpec[], rows: number, cast: Cast): FaultSpec[] {
  const { all, playedBy } = cast;
  // Any other fault counts the requests of the whole API, or acts on them all.
  const isSpread = ({ stream, at, request, fault }: FaultSpec): boolean =>
    stream === undefined ? at !== undefined || request !== undefined || fault === 'write' : isKind(stream);
  const spread = faults.filter(isSpread);
  return faults.flatMap((fault): FaultSpec[] => {
    const streams = streamsFor(fault, all).filter((spec) => playedBy.includes(spec));
    if (!isSpread(fault)) return faultsAimedByHand([fault], all);
    const index = spread.indexOf(fault);
    const targets = inFaultOrder(streams, cast).filter((spec) => !isTrueAnswer(fault, spec));
    // Each kill costs a restart, so many of them are shared out among the streams and not repeated.
    const isShared = FAULTS[fault.fault].needs !== undefined && spread.length >= targets.length;
    const chosen = targets.filter((_, at) => {
      if (isShared) return at === index % targets.length;
      return fault.stream !== undefined || at < LEADERS || (at + cast.seed) % spread.length === index;
    });
    return chosen.map((spec) => {
      if (fault.fault !== 'write') return { ...fault, stream: spec.name };
      const writes = fault.writes.map((write) =>
        write.stream ? write : { ...resized(write, rows, spec, cast.sizes.get(spec) as StreamSize), stream: spec.name },
      );
      return { ...fault, stream: spec.name, writes };
    });
  });
}

export function castScenario(scenario: Scenario, cast: Cast): Scenario {
  const runs = scenario.runs.map(({ writes, faults }) => ({
    writes: castWrites(writes, scenario.rows, cast),
    faults: castFaults(faults, scenario.rows, cast),
  }));
  return { ...scenario, runs };
}
