// Search in the picture's labels and instructions, folded ones included.

import { batch, computed, effect, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import { engine, mounted, unfolding, viewport } from "./controller";
import { lineFate } from "./source-code";

/** A new object each time that the field is opened. */
export const searching = signal<{ takesFocus: boolean }>();
export const query = signal("");
/** Counts on past either end of the matches. */
const steps = signal(0);
/** The user asked for a match that is not in view yet. */
const isDue = signal(false);

export const found = resource(async (signal) => {
  const [scene, text] = [mounted.value?.scene.id, query.value];
  if (!searching.value || scene === undefined || !text.trim()) return;
  return { scene, text, matches: await engine().call("search", [scene, text], signal) };
});

export const position = computed(() => {
  const count = found.value?.matches.length ?? 0;
  return count > 0 ? ((steps.value % count) + count) % count : 0;
});

export function openSearch(): void {
  searching.value = { takesFocus: true };
}

export function closeSearch(): void {
  searching.value = undefined;
  viewport.element.focus();
}

export function search(text: string): void {
  batch(() => {
    query.value = text;
    steps.value = 0;
    isDue.value = true;
  });
}

export function stepMatch(direction: 1 | -1): void {
  batch(() => {
    steps.value += direction;
    isDue.value = true;
  });
}

effect(() => {
  const { scene, matches = [] } = found.value ?? lineFate.value ?? {};
  const current = found.value ? position.value : -1;
  viewport.setMatches(scene === mounted.value?.scene.id ? matches : [], current);
});

// A folded match is unfolded first. The new picture is then searched again, which leads back here.
resource(async (signal) => {
  const { scene, text, matches } = found.value ?? {};
  const match = matches?.[position.value];
  const isCurrent = scene === mounted.value?.scene.id && text === query.value;
  if (!isDue.value || !match || scene === undefined || !isCurrent) return;
  const place = await engine().call("place", [scene, match.anchor], signal);
  if (!place || signal.aborted) return;
  if (place.folded) unfolding.peekAt(match.anchor);
  else viewport.reveal(place);
  isDue.value = place.folded;
});
