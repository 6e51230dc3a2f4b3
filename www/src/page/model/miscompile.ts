// The search through a whole log for the first step that miscompiles.

import { batch, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import { checkAll } from "../../engine/check";
import type { Rewrite, VerdictKind } from "../../engine/protocol";
import { chooseRow, crash, engines, shownLog, openFunction, showsLog } from "./controller";

export interface Search {
  /** Of the changes that have been checked. */
  counts: Record<VerdictKind, number>;
  done: number;
  total: number;
  found?: Rewrite;
}

/** A new object starts the search, and none cancels it. */
export const searchRequest = signal<object>();
export const search = signal<Search>();

for (const input of [shownLog, crash]) input.subscribe(() => (searchRequest.value = undefined));

export const { pending: isSearching } = resource(async (signal) => {
  search.value = undefined;
  if (!searchRequest.value) return;
  const rewrites = await engines.log.call("rewrites", [], signal);
  const counts = { proved: 0, agrees: 0, differs: 0, unchecked: 0 };
  const total = rewrites.length;
  for (const [done, rewrite] of rewrites.entries()) {
    search.value = { counts, done, total };
    const question = { name: rewrite.name, range: { from: rewrite.step, to: rewrite.step + 1 } };
    await checkAll(engines.log, [question], signal, ({ kind, provisional }) => {
      if (!provisional) counts[kind]++;
    });
    if (signal.aborted) return;
    if (counts.differs > 0) {
      search.value = { counts, done: done + 1, total, found: rewrite };
      if (showsLog.peek()) showRewrite(rewrite);
      return;
    }
  }
  search.value = { counts, done: total, total };
});

export function showRewrite({ name, step }: Rewrite): void {
  batch(() => {
    openFunction(name);
    chooseRow(step);
  });
}
