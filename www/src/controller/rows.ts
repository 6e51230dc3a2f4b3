// The pipeline as a flat list of rows, each knowing the managers that it is nested in.

import { printTicked, sharedGroups } from "../engine/pipeline";
import type { Level, ParsedRow } from "../engine/protocol";

export { printRows, rowName, sharedGroups } from "../engine/pipeline";

export interface Row extends ParsedRow {
  /** Stays with the row when it moves. */
  key: number;
  ticked: boolean;
}

const depths: Record<Level, number> = { module: 0, scc: 1, function: 2 };
let lastKey = 0;

export function newRow(parsed: ParsedRow): Row {
  return { ...parsed, key: ++lastKey, ticked: true };
}

/** The pipeline that runs. */
export function tickedText(rows: Row[]): string {
  return printTicked(rows, (index) => rows[index]?.ticked === true);
}

/** A row keeps those of its managers that a new neighbour is in, and joins those around it. */
export function moveRow(rows: Row[], from: number, to: number): Row[] {
  const row = rows[from];
  if (!row || to < 0 || to >= rows.length) return rows;
  const others = rows.toSpliced(from, 1);
  const [above, below] = [others[to - 1], others[to]];
  const groups = [sharedGroups(row, above), sharedGroups(row, below), sharedGroups(above, below)]
    .reduce((deepest, each) => (each.length > deepest.length ? each : deepest))
    .filter((group) => depths[group.level] <= depths[row.level]);
  return others.toSpliced(to, 0, { ...row, groups });
}
