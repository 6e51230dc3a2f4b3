// When the page renders. On the way to a picture the engine gives a dozen answers, and a frame
// after each would hold up the next question.

import { computed } from "@preact/signals";
import { options } from "preact";
import { isWorking, mounted } from "./model/controller";

/** Slow work still shows its progress. */
const mostDelayMilliseconds = 100;
const userEvents = ["pointerdown", "click", "keydown", "input", "change", "paste", "drop", "wheel"];

export function paceRendering(): void {
  let due: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isUrgent = false;

  function flush(): void {
    const render = due;
    due = undefined;
    clearTimeout(timer);
    render?.();
  }

  /** Nothing waits for the rest of this task, and what is due is rendered `when` this says. */
  function hurry(when: (act: () => void) => void): void {
    if (!isUrgent) setTimeout(() => (isUrgent = false));
    isUrgent = true;
    if (due) when(flush);
  }

  options.debounceRendering = (render) => {
    due = render;
    if (isUrgent || !isWorking.peek()) queueMicrotask(flush);
    else timer = setTimeout(flush, mostDelayMilliseconds);
  };
  for (const outcome of [isWorking, computed(() => mounted.value)]) {
    outcome.subscribe(() => hurry(queueMicrotask));
  }
  // Before the event's handler, a render would put the old value back into a field.
  const listening = { capture: true, passive: true };
  for (const type of userEvents) {
    addEventListener(type, () => hurry(requestAnimationFrame), listening);
  }
}
