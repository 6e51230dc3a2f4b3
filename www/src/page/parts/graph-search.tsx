import { ChevronDown, ChevronUp, Search, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { against, mode } from "../model/controller";
import { closeSearch, found, position, query, search, searching, stepMatch } from "../model/search";
import { sightings } from "../model/step-search";
import { IconButton } from "../widgets/small";
import { Sightings } from "./sightings";

/** As many as the engine gives. */
const mostMatches = 1000;

export function GraphSearch() {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!searching.value?.takesFocus) return;
    field.current?.focus();
    field.current?.select();
  }, [searching.value]);
  const count = found.value?.matches.length;
  const total = `${count?.toLocaleString("en") ?? ""}${count === mostMatches ? "+" : ""}`;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") stepMatch(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    event.stopPropagation();
    closeSearch();
  };
  return (
    <div class="graph-search" role="search">
      <Search />
      <input
        ref={field}
        aria-label="Label or instruction"
        placeholder="Label or instruction"
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        enterkeyhint="search"
        value={query.value}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <output aria-label="Matches">
        {count !== undefined && (count > 0 ? `${position.value + 1} of ${total}` : "No match")}
      </output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        shortcut="Shift Enter"
        disabled={!count}
        onClick={() => stepMatch(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        shortcut="Enter"
        disabled={!count}
        onClick={() => stepMatch(1)}
      />
      <IconButton icon={X} label="Close the search" shortcut="Esc" onClick={closeSearch} />
      {mode.value === "passes" && !against.value && sightings.value?.list[0] && (
        <div class="through-time">
          <Sightings />
        </div>
      )}
    </div>
  );
}
