import { formatCount } from '#shared';
import type { Block, Cell, Story, Table } from '../demo.js';

export function partsOf({ flaw, loss, cure }: Story): [heading: string, blocks: Block[]][] {
  return [
    ['The flaw', flaw],
    ['The loss', loss],
    ['The cure', cure],
  ];
}

export const isWrong = (cell: Cell): cell is Extract<Cell, object> => typeof cell === 'object';

export function textOf(cell: Cell): string {
  if (isWrong(cell)) return `✗ ${textOf(cell.wrong)}`;
  return typeof cell === 'number' ? formatCount(cell) : cell;
}

/** For each column, whether it holds a number and so is aligned to the right. */
export function numericColumns({ head, rows }: Table): boolean[] {
  return head.map((_, column) => rows.some((row) => /^(✗ )?-?[\d,.]+$/.test(textOf(row[column] ?? ''))));
}
