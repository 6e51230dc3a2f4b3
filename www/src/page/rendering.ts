// When the page renders. On the way to a picture the engine gives a dozen answers, and a frame
// after each would hold up the next question.

import { computed } from "@preact/signals";
import { options } from "preact";
import { isWorking, mounted } from "./model/controller";

/** Slow work still shows its progress. */
const mostDelayMilliseconds = 100;
const userEvents = "pointerdown click keydown input change paste drop wheel scroll".split(" ");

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

  /** For the rest of this task nothing is put off, and after it nothing is left. */
  function hurry(): void {
    if (isUrgent) return;
    isUrgent = true;
    setTimeout(() => {
      isUrgent = false;
      flush();
    });
  }

  options.debounceRendering = (render) => {
    due = render;
    if (isUrgent || !isWorking.peek()) queueMicrotask(flush);
    else timer = setTimeout(flush, mostDelayMilliseconds);
  };
  for (const outcome of [isWorking, computed(() => mounted.value)]) {
    outcome.subscribe(() => {
      hurry();
      queueMicrotask(flush);
    });
  }
  // They must not flush: before the event's handler, a render puts the old value back into a field.
  const listening = { capture: true, passive: true };
  for (const type of userEvents) addEventListener(type, hurry, listening);
  addEventListener("pointermove", ({ buttons }) => buttons !== 0 && hurry(), listening);
}
