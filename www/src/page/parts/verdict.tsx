// The badge that says whether a step kept what the function does.

import { Check, CircleDashed, TriangleAlert } from "lucide-preact";
import { ignoreAbandoned } from "../../engine/client";
import type { Range, Verdict } from "../../engine/protocol";
import { showRun } from "../model/verdicts";
import { Popover } from "../widgets/popover";

export const verdictIcons = { proved: Check, agrees: Check, differs: TriangleAlert, unchecked: CircleDashed };

interface Props {
  verdict: Verdict | undefined;
  /** None means all steps. */
  range: Range | undefined;
  /** Is called before the run is shown. */
  onRun?: () => void;
}

export function VerdictBadge({ verdict, range, onRun }: Props) {
  if (!verdict) return <span class="verdict" />;
  const { kind, summary, detail, example } = verdict;
  const Icon = verdictIcons[kind];
  const button = (
    <>
      <Icon />
      {kind === "differs" && "differs"}
    </>
  );
  return (
    <Popover label={sentence(summary)} button={button} buttonClass={`verdict ${kind}`} width={340}>
      {(close) => (
        <div class="prose finding">
          <h3>{sentence(summary)}</h3>
          {detail && <p>{sentence(detail)}</p>}
          <p class="quiet">
            Both versions of the function ran on seeded and boundary inputs. This is a test, not a
            proof.
          </p>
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

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
