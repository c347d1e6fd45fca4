// Reads a GraphQL listing as any other: the arguments of its connection are the parameters.
import {
  type ArgumentNode,
  type DocumentNode,
  type FieldNode,
  Kind,
  type ObjectFieldNode,
  parse,
  parseValue,
  print,
  valueFromASTUntyped,
  visit,
} from 'graphql';
import { getPath, isRow, type Json, orUndefined, type Row, stringifyJson, withPath } from '#shared';
import { leavesOf, withMember } from './values.js';

export interface Connection {
  /** Its path below `data`. */
  connection: string;
  arguments: Row;
  /** With the rows of Relay's `edges` at `nodes`. */
  answer: Row;
}

function documentIn(body: Json | undefined): DocumentNode | undefined {
  return orUndefined(() => parse(String(getPath(body, 'query') ?? ''), { noLocation: true }));
}

export const isGraphqlBody = (body: Json | undefined): boolean => documentIn(body) !== undefined;

/** A field in a fragment knows only the end of its path. */
function fieldAt(document: DocumentNode, path: string): FieldNode | undefined {
  const above: string[] = [];
  let found: FieldNode | undefined;
  visit(document, {
    Field: {
      enter(field) {
        above.push((field.alias ?? field.name).value);
        if (`.${path}`.endsWith(`.${above.join('.')}`)) found ??= field;
      },
      leave: () => void above.pop(),
    },
  });
  return found;
}

function argumentsOf(field: FieldNode | undefined, document: DocumentNode, body: Json | undefined): Row {
  const defaults = document.definitions
    .flatMap((it) => (it.kind === Kind.OPERATION_DEFINITION ? (it.variableDefinitions ?? []) : []))
    .map(({ variable, defaultValue }) => [variable.name.value, defaultValue && valueFromASTUntyped(defaultValue)]);
  const variables = { ...Object.fromEntries(defaults), ...(getPath(body, 'variables') as Row) };
  const values = (field?.arguments ?? []).map(({ name, value }) => [name.value, valueFromASTUntyped(value, variables)]);
  // The parser's objects have no prototype, and hold undefined for a variable that was not given.
  return JSON.parse(stringifyJson(Object.fromEntries(values)));
}

/** The outermost list in the answer to a query, and the field whose arguments choose its page. */
export function connectionIn(body: Json | undefined, answer: Json): Connection | undefined {
  const document = documentIn(body);
  const lists = leavesOf(getPath(answer, 'data') ?? {}).filter(([, it]) => Array.isArray(it) && it.every(isRow));
  const [path, list] = lists.find(([it]) => /\.(nodes|edges)$/.test(it)) ?? lists[0] ?? [];
  if (!document || !path || !isRow(answer) || !Array.isArray(list)) return undefined;
  const [, relay, kind] = /^(.+)\.(nodes|edges)$/.exec(path) ?? [];
  const prefixes = path.split('.').map((_, at, steps) => steps.slice(0, at + 1).join('.'));
  const connection = relay ?? prefixes.findLast((it) => fieldAt(document, it)?.arguments?.length) ?? path;
  const given = argumentsOf(fieldAt(document, connection), document, body);
  if (kind !== 'edges') return { connection, arguments: given, answer };
  const nodes = list.map((edge) => getPath(edge, 'node') ?? null);
  const unwrapped = withPath(withMember(answer, `data.${path}`, undefined), `data.${connection}.nodes`, nodes);
  return { connection, arguments: given, answer: unwrapped };
}

type Member = ArgumentNode | ObjectFieldNode;

/** The same query with one argument, or a member of one, changed. Undefined leaves it out. */
export function withArgument(body: Row, connection: string, name: string, value: Json | undefined): Row {
  const document = documentIn(body) as DocumentNode;
  let variables = isRow(body.variables) ? body.variables : {};
  const changed = (members: readonly Member[], [key = '', ...rest]: string[], kind: Member['kind']): Member[] => {
    const old = members.find((it) => it.name.value === key)?.value;
    if (old?.kind === Kind.VARIABLE) {
      variables = withMember(variables, [old.name.value, ...rest].join('.'), value);
      return [...members];
    }
    const others = members.filter((it) => it.name.value !== key);
    const fields = rest.length > 0 ? changed(old?.kind === Kind.OBJECT ? old.fields : [], rest, Kind.OBJECT_FIELD) : [];
    if (rest.length > 0 ? fields.length === 0 : value === undefined) return others;
    const own = rest.length > 0 ? { kind: Kind.OBJECT, fields } : parseValue(stringifyJson(value));
    return [...others, { kind, name: { kind: Kind.NAME, value: key }, value: own } as Member];
  };
  const target = fieldAt(document, connection);
  const edited = visit(document, {
    Field: (field) =>
      field === target
        ? { ...field, arguments: changed(field.arguments ?? [], name.split('.'), Kind.ARGUMENT) }
        : undefined,
  });
  return { ...body, query: print(edited), variables };
}
