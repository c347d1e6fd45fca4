import type { Row, StreamSpec } from '#shared';
import { fillPath } from '../calls/url.js';
import type { StrategyContext } from '../strategies/context.js';
import type { NamedStrategy } from '../strategies/index.js';
import type { Target } from '../strategies/target.js';
import type { Members, Selection } from './members.js';

/** A stream whose store is open. */
export interface OpenStream {
  spec: StreamSpec;
  strategy: NamedStrategy;
  /** For the stream as a whole. `contextFor` narrows it to one listing. */
  context: StrategyContext;
  target: Target;
  /** Where the stream has several listings. */
  members?: Members;
  children: OpenStream[];
}

/** Children come before their parents, which is the order in which their rows must be safe. */
export function descendantsOf({ children }: OpenStream): OpenStream[] {
  return children.flatMap((child) => [...descendantsOf(child), child]);
}

export function contextFor(
  { spec, context }: Pick<OpenStream, 'spec' | 'context'>,
  selection: Selection,
): StrategyContext {
  const { idFields, parent, selectors } = spec;
  const { path, paging } = context.profile;
  const chosen = selectors.flatMap(({ name, param }) => (param ? [[param, selection[name]]] : []));
  const given: Row = parent?.field ? { ...selection, [parent.field]: selection.parent ?? null } : selection;
  const profile = {
    ...context.profile,
    path: fillPath(path, selection),
    paging: { ...paging, path: paging.path && fillPath(paging.path, selection) },
    compositeId: idFields.length > 1 ? { fields: idFields, given } : undefined,
  };
  return {
    ...context,
    profile,
    params: { ...context.params, ...Object.fromEntries(chosen) },
    forListing: (other) => contextFor({ spec, context: context.forListing(other) }, selection),
  };
}
