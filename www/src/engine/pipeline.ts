// From the rows of a pipeline back to its text.

import type { Group, ParsedRow } from "./protocol";

/** Writes rows in the syntax of LLVM's `-passes=`. */
export function printRows(rows: ParsedRow[]): string {
  const texts = rows.map((row, index) => {
    const opened = row.groups.slice(sharedGroups(rows[index - 1], row).length);
    const closed = row.groups.length - sharedGroups(row, rows[index + 1]).length;
    return opened.map((group) => `${group.name}(`).join("") + row.text + ")".repeat(closed);
  });
  return texts.join(",");
}

/** The managers that both rows are in. */
export function sharedGroups(first: ParsedRow | undefined, second: ParsedRow | undefined): Group[] {
  // A manager's parents never change, so those that match are always the outermost ones.
  return first?.groups.filter((group, depth) => second?.groups[depth]?.id === group.id) ?? [];
}
