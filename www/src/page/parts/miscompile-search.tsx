// The button that checks a whole log, its progress, and what it found.

import { ScanSearch } from "lucide-preact";
import { verdictWords } from "../../controller/verdict";
import { isSearching, search, searchRequest, showRewrite } from "../model/miscompile";
import type { Search } from "../model/miscompile";
import { plural } from "../widgets/small";

export function MiscompileSearch() {
  const state = search.value;
  return (
    <div class="miscompile" role="group" aria-label="First miscompile" aria-live="polite">
      {!searchRequest.value && (
        <button class="button" onClick={() => (searchRequest.value = {})}>
          <ScanSearch />
          Find the first miscompile
        </button>
      )}
      {searchRequest.value && isSearching.value && (
        <>
          <progress
            aria-label="Checking the log"
            value={state?.done ?? 0}
            max={state?.total ?? 1}
          />
          <button class="button outlined" onClick={() => (searchRequest.value = undefined)}>
            Cancel
          </button>
        </>
      )}
      {state && !isSearching.value && <Outcome {...state} />}
    </div>
  );
}

function Outcome({ found, counts, total }: Search) {
  if (found) {
    return (
      <p>
        <button class="link differs" onClick={() => showRewrite(found)}>
          Step {found.step + 1}
        </button>{" "}
        is the first that was found to miscompile.
      </p>
    );
  }
  const kinds = (["proved", "agrees", "unchecked"] as const).filter((kind) => counts[kind] > 0);
  return (
    <p>
      {total > 0 && counts.unchecked === total
        ? "No step could be checked."
        : "No step was found to miscompile."}{" "}
      <span class="quiet">
        {plural(total, "change")}:{" "}
        {kinds.map((kind) => `${counts[kind]} ${verdictWords[kind]}`).join(", ") || "none to check"}
        .
      </span>
    </p>
  );
}
