// From the rows of a pipeline back to its text.

import type { Group, Level, ParsedRow } from "./protocol";

/** Writes rows in the syntax of LLVM's `-passes=`. */
export function printRows(rows: ParsedRow[]): string {
  const texts = rows.map((row, index) => {
    const opened = row.groups.slice(sharedGroups(rows[index - 1], row).length);
    const closed = row.groups.length - sharedGroups(row, rows[index + 1]).length;
    return opened.map((group) => `${group.name}(`).join("") + row.text + ")".repeat(closed);
  });
  return texts.join(",");
}

/**
 * Writes the rows that are ticked, in the managers in which they run. An unticked row still parts the
 * managers on either side of it, so those are spelled out where the text would otherwise join them.
 */
export function printTicked(rows: ParsedRow[], isTicked: (index: number) => boolean): string {
  const ticked = withAllManagers(rows).filter((_, index) => isTicked(index));
  const spelled = new Set<Manager>();
  for (const [index, row] of ticked.entries()) {
    const above = ticked[index - 1];
    const depth = sharedGroups(above, row).length;
    const [closed, opened] = [above?.groups[depth], row.groups[depth]];
    if (closed?.isImplied && opened?.isImplied && closed.level === opened.level) {
      spelled.add(closed).add(opened);
    }
  }
  const isShown = (manager: Manager) => !manager.isImplied || spelled.has(manager);
  return printRows(ticked.map((row) => ({ ...row, groups: row.groups.filter(isShown) })));
}

/** The name of a row's pass. For an analysis it says what is done with it: `require<loops>`. */
export function rowName({ name, text }: ParsedRow): string {
  return text.startsWith(name) ? name : text;
}

interface Manager extends Group {
  /** The engine puts it around neighbouring passes of its level. */
  isImplied: boolean;
}

const managerNames: Record<Level, string> = {
  module: "module",
  scc: "cgscc",
  function: "function",
};

/** The managers that the engine makes of the rows' text, each with a distinct id. */
function withAllManagers(rows: ParsedRow[]): (Omit<ParsedRow, "groups"> & { groups: Manager[] })[] {
  let open: Manager[] = [];
  return rows.map((row, id) => {
    const shared = sharedGroups(rows[id - 1], row).length;
    const written = row.groups.map((group, depth) => {
      return (depth < shared ? open[depth] : undefined) ?? { ...group, id, isImplied: false };
    });
    const { level } = row;
    const beside = shared === written.length ? open[shared] : undefined;
    if (level === (written.at(-1)?.level ?? "module")) open = written;
    else if (beside?.isImplied && beside.level === level) open = [...written, beside];
    else open = [...written, { id, name: managerNames[level], level, isImplied: true }];
    return { ...row, groups: open };
  });
}

/** The managers that both rows are in. */
export function sharedGroups(first: ParsedRow | undefined, second: ParsedRow | undefined): Group[] {
  // A manager's parents never change, so those that match are always the outermost ones.
  return first?.groups.filter((group, depth) => second?.groups[depth]?.id === group.id) ?? [];
}
