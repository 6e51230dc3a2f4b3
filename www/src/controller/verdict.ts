// The verdict on what is on screen.

import { computed, signal } from "@preact/signals-core";
import { checkAll } from "../engine/check";
import type { Verdict, VerdictKind } from "../engine/protocol";
import type { Choices } from "./choices";
import { resource } from "./resource";
import type { Runs } from "./runs";
import type { Sessions } from "./sessions";
import type { Steps } from "./steps";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";

export type Judgement = ReturnType<typeof createVerdict>;

export const verdictWords = {
  proved: "proved",
  agrees: "agrees",
  differs: "differs",
  unchecked: "not checked",
} as const satisfies Record<VerdictKind, string>;

/** Unless it `judgesPasses`, a run of our passes gets no verdict here. */
export function createVerdict(
  { mode, showsLog, awaitsClang }: Choices,
  { engine, crash }: Sessions,
  { preparation, isLoadingLog, reading, hasNoRun }: Timelines,
  { isComparingRuns }: Runs,
  { subject, against }: Subject,
  { onlyDrawn }: Steps,
  judgesPasses: boolean,
) {
  /** Whether the input on screen is of a kind that gets one. */
  const hasVerdict = computed(() => {
    if (onlyDrawn.value) return false;
    if (showsLog.value) return !against.value;
    if (mode.value === "compare") return true;
    return judgesPasses || hasNoRun.value || against.value !== undefined;
  });

  /** A verdict on the text before an edit says nothing of the text after it. */
  const isCurrent = computed(() => {
    const isWorking = preparation.value !== undefined || isComparingRuns.value;
    if (isWorking || awaitsClang.value || crash.value !== undefined) return false;
    if (showsLog.value) return !isLoadingLog.value;
    return mode.value === "compare" || reading.value?.drawn === true;
  });

  const verdict = signal<Verdict>();
  const checking = resource(async (signal) => {
    verdict.value = undefined;
    if (!hasVerdict.value || !isCurrent.value || !subject.value) return false;
    await checkAll(engine(), [subject.value], signal, (found) => (verdict.value = found));
    return true;
  });
  const hasNothingToCheck = computed(
    () => checking.value === true && !checking.pending.value && !verdict.value,
  );

  return { hasVerdict, verdict, isChecking: checking.pending, hasNothingToCheck };
}

/** What follows the summary: the detail, and whether the verdict is a proof or a test. */
export function explanation({ kind, detail, provisional }: Verdict): string {
  const said = detail && sentence(detail.endsWith(".") ? detail : `${detail}.`);
  const parts = {
    proved: ["The version after does only what the version before allows.", said],
    agrees: [said || "This is a test, not a proof."],
    differs: [said],
    unchecked: [said],
  }[kind];
  return [...parts, provisional && "The prover is at work…"].filter(Boolean).join(" ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
