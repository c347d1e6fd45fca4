import type { Row } from '#shared';
import { rounded } from '../demo.js';
import type { Outputs } from './pipeline.js';
import { has, keyOf, STAGES, type Stage } from './stages.js';

interface Check {
  name: string;
  /** It fires above this. */
  tolerance: number;
  /** Undefined where the check does not apply to the stage. */
  measure(rows: Row[], expected: Row[], stage: Stage): number | undefined;
}

export interface CheckResult {
  check: string;
  /** From 1. */
  stage: number;
  value: number;
  fired: boolean;
}

export function rowRatio(rows: Row[], expected: Row[]): number {
  return rounded(Math.abs(rows.length - expected.length) / Math.max(expected.length, 1), 4);
}

/** The largest relative error of any cell. A cell that one side lacks counts as 0 there. */
export function distributionWidth(rows: Row[], expected: Row[], key: string[], measure: string): number {
  const cellsOf = (side: Row[]) => new Map(side.map((row) => [keyOf(row, key), Number(row[measure])]));
  const [cells, trueCells] = [cellsOf(rows), cellsOf(expected)];
  const errors = [...cells.keys(), ...trueCells.keys()].map((cell) => {
    const truth = trueCells.get(cell) ?? 0;
    return Math.abs((cells.get(cell) ?? 0) - truth) / Math.max(Math.abs(truth), 1);
  });
  return rounded(Math.max(0, ...errors), 4);
}

function regionsOnOneSide(rows: Row[], expected: Row[]): number {
  const sides = [rows, expected].map((side) => new Set(side.map(({ region }) => region)));
  return sides.flatMap((side) => [...side]).filter((region) => sides.some((side) => !side.has(region))).length;
}

function rowsWith(fault: (row: Row, field: string, type: string) => boolean): Check['measure'] {
  return (rows, _, { fields }) => rows.filter((row) => Object.entries(fields).some((it) => fault(row, ...it))).length;
}

export const CHECKS: Check[] = [
  { name: 'row count', tolerance: 0.05, measure: rowRatio },
  { name: 'schema', tolerance: 0, measure: rowsWith((row, field) => !has(row, field)) },
  {
    name: 'types',
    tolerance: 0,
    measure: rowsWith((row, field, type) => has(row, field) && typeof row[field] !== type),
  },
  {
    name: 'uniqueness',
    tolerance: 0,
    measure: (rows, _, { key }) => rows.length - new Set(rows.map((row) => keyOf(row, key))).size,
  },
  { name: 'regions', tolerance: 0, measure: regionsOnOneSide },
  {
    name: 'distribution',
    tolerance: 0.25,
    measure: (rows, expected, { key, measure }) =>
      measure ? distributionWidth(rows, expected, key, measure) : undefined,
  },
];

/** Checks each stage's output against what the true rows give. */
export function runChecks(outputs: Outputs, expected: Outputs): CheckResult[] {
  return STAGES.flatMap((stage, index) =>
    CHECKS.flatMap(({ name, tolerance, measure }) => {
      const value = measure(outputs[stage.name].rows, expected[stage.name].rows, stage);
      return value === undefined ? [] : { check: name, stage: index + 1, value, fired: value > tolerance };
    }),
  );
}
