// Whether a step kept what the function does: as a badge in a list, and as a line above the picture.

import { CircleDashed, EqualApproximately, ShieldCheck, TriangleAlert } from "lucide-preact";
import { useRef } from "preact/hooks";
import { explanation, sentence, verdictWords } from "../../controller/verdict";
import { ignoreAbandoned } from "../../engine/client";
import type { Range, Verdict } from "../../engine/protocol";
import { chosenRange, hasNothingToCheck, isChecking, isRunning } from "../model/controller";
import { verdict as shownVerdict } from "../model/controller";
import { showRun } from "../model/verdicts";
import { Popover } from "../widgets/popover";

export const verdictIcons = {
  proved: ShieldCheck,
  agrees: EqualApproximately,
  differs: TriangleAlert,
  unchecked: CircleDashed,
};

interface Props {
  verdict: Verdict | undefined;
  /** None means all steps. */
  range: Range | undefined;
  /** Is called before the run is shown. */
  onRun?: () => void;
}

export function VerdictBadge({ verdict, range, onRun }: Props) {
  if (!verdict) return <span class="verdict-badge" />;
  const { kind, summary, example } = verdict;
  const Icon = verdictIcons[kind];
  const button = (
    <>
      <Icon />
      {verdictWords[kind]}
    </>
  );
  return (
    <Popover
      label={sentence(summary)}
      button={button}
      buttonClass={`verdict-badge ${kind}`}
      width={340}
    >
      {(close) => (
        <div class="prose finding">
          <h3>{sentence(summary)}</h3>
          <p>{explanation(verdict)}</p>
          <button
            class="button outlined"
            onClick={() => {
              close();
              onRun?.();
              showRun(range, example).catch(ignoreAbandoned);
            }}
          >
            {example ? "Run this input" : "Run it yourself"}
          </button>
        </div>
      )}
    </Popover>
  );
}

export function VerdictLine() {
  const verdict = shownVerdict.value;
  // Between two verdicts the line keeps its height, so that the picture does not jump.
  const line = useRef<HTMLDivElement>(null);
  const height = verdict || hasNothingToCheck.value ? undefined : line.current?.offsetHeight;
  return (
    <div
      ref={line}
      class="verdict-line"
      role="group"
      aria-label="Verdict"
      aria-live="polite"
      aria-busy={isChecking.value}
      data-kind={verdict?.kind}
      style={{ height: height && `${height}px` }}
    >
      {verdict ? <Stated verdict={verdict} /> : <Awaited />}
    </div>
  );
}

function Stated({ verdict }: { verdict: Verdict }) {
  const { kind, summary, example } = verdict;
  const Icon = verdictIcons[kind];
  return (
    <>
      <Icon class={kind} />
      <p>
        <b class={kind}>{sentence(summary)}.</b> {explanation(verdict)}
      </p>
      {example && !isRunning.value && (
        <button
          class="button outlined"
          onClick={() => void showRun(chosenRange.value, example).catch(ignoreAbandoned)}
        >
          Show the run
        </button>
      )}
    </>
  );
}

function Awaited() {
  if (hasNothingToCheck.value) return <p class="quiet">There is no rewrite to check here.</p>;
  return isChecking.value ? <p class="quiet awaited">Checking…</p> : null;
}
