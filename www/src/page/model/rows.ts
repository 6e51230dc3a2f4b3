// The pipeline as a flat list of rows, each knowing the managers that it is nested in.

import type { Group, Level, ParsedRow } from "../../engine/protocol";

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

/** Writes rows in the syntax of LLVM's `-passes=`. */
export function printRows(rows: Row[]): string {
  const texts = rows.map((row, index) => {
    const opened = row.groups.slice(sharedGroups(rows[index - 1], row).length);
    const closed = row.groups.length - sharedGroups(row, rows[index + 1]).length;
    return opened.map((group) => `${group.name}(`).join("") + row.text + ")".repeat(closed);
  });
  return texts.join(",");
}

/** The managers that both rows are in. */
export function sharedGroups(first: Row | undefined, second: Row | undefined): Group[] {
  // A manager's parents never change, so those that match are always the outermost ones.
  return first?.groups.filter((group, depth) => second?.groups[depth]?.id === group.id) ?? [];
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
