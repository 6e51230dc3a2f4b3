// What the chosen steps of a log said about the function on screen.

import { signal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import { resource } from "../../controller/resource";
import type { Remark } from "../../engine/protocol";
import {
  chooseRow,
  chosenRange,
  engine,
  logRows,
  mounted,
  subject,
  showsLog,
} from "../model/controller";
import { showLine } from "../model/source-code";
import { plural } from "../widgets/small";

const mostListed = 200;

/** Without a choice, they are open for chosen steps and closed for the whole log. */
const openChoice = signal<boolean>();

const remarks = resource((signal) => {
  if (!showsLog.value || !subject.value) return undefined;
  return engine().call("remarks", [subject.value.name, subject.value.range], signal);
});

export function StepRemarks() {
  const [list, range] = [remarks.value, chosenRange.value];
  if (!list?.length) return null;
  const isOpen = openChoice.value ?? range !== undefined;
  return (
    <section class="step-remarks" aria-label="Remarks">
      <button aria-expanded={isOpen} onClick={() => (openChoice.value = !isOpen)}>
        <ChevronRight />
        {plural(list.length, "remark")}
      </button>
      {isOpen && (
        <RemarkList list={list} hasPlaces hasSteps={!range || range.to - range.from > 1} />
      )}
    </section>
  );
}

export function RemarkList({
  list,
  hasPlaces,
  hasSteps,
}: {
  list: Remark[];
  hasPlaces?: boolean;
  hasSteps?: boolean;
}) {
  return (
    <ul class="remark-list">
      {list.slice(0, mostListed).map(({ kind, message, source, step }) => (
        <li>
          <span
            class={`badge ${kind === "missed" ? "warning" : kind === "passed" ? "accent" : "quiet"}`}
          >
            {kind}
          </span>
          <span>
            {message} {hasPlaces && source && <Place source={source} />}{" "}
            {step === undefined ? (
              <span class="quiet">The log does not tell its step.</span>
            ) : (
              hasSteps && <StepLink step={step} />
            )}
          </span>
        </li>
      ))}
      {list.length > mostListed && (
        <li class="quiet">And {plural(list.length - mostListed, "more remark")}.</li>
      )}
    </ul>
  );
}

function Place({ source: [path, line] }: { source: [string, number] }) {
  const file = path.split(/[/\\]/).at(-1);
  const text = `${file ?? path}:${line}`;
  if (file !== mounted.value?.scene.sourceFile) return <span class="quiet">{text}</span>;
  return (
    <button class="link" onClick={() => showLine(line)}>
      {text}
    </button>
  );
}

function StepLink({ step }: { step: number }) {
  const pass = logRows.value?.find((row) => row.step === step)?.pass;
  return (
    <button class="link" onClick={() => chooseRow(step)}>
      {pass ?? `Step ${step + 1}`}
    </button>
  );
}
