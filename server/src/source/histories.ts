import { remembering } from '../model/memo.js';
import type { Simulation } from '../simulator/simulation.js';
import type { Stream } from '../simulator/stream.js';
import type { History } from '../verdict/history.js';

function historyOf(simulation: Simulation, stream: Stream, all: History[]): History {
  const { name, profile, log, batches, shape } = stream;
  const { journal } = simulation;
  const isFirst = all.length === 0;
  const entriesAfter = remembering(() => journal.entries.filter((it) => (it.stream ? it.stream === name : isFirst)));
  return {
    name,
    profile,
    scenario: simulation.scenario,
    log,
    batches,
    faults: simulation.faults,
    journal,
    all,
    get isByHand() {
      return simulation.onRequest === undefined;
    },
    parent: all.find((it) => it.log === log.parents),
    excusesDeletes: simulation.plan.isFair && Boolean(shape.hasChildren) && !(shape.tombstones && shape.findsUpdates),
    get entries() {
      return entriesAfter(journal.requests);
    },
    get run() {
      return simulation.run;
    },
    get attempt() {
      return simulation.attempt;
    },
    get attemptStart() {
      return stream.attemptStart;
    },
    get trapSprung() {
      return simulation.trapSprung;
    },
  };
}

/** A read-only view of each stream, which follows the simulation as it goes on. */
export function historiesOf(simulation: Simulation): [History, ...History[]] {
  const all: History[] = [];
  for (const stream of simulation.streams) all.push(historyOf(simulation, stream, all));
  return all as [History, ...History[]];
}
