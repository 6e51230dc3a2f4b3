// One finger on the picture, which shares it with the page around.

/** It reports how far the view should move. Two fingers are a pinch, and are not reported. */
export function followFinger(element: HTMLElement, move: (right: number, down: number) => void) {
  let last: Touch | undefined;
  const single = ({ touches }: TouchEvent) => (touches.length === 1 ? touches[0] : undefined);
  // Captured, since the pinch keeps its events from later listeners.
  const options = { capture: true, passive: true };
  element.addEventListener("touchstart", (event) => (last = single(event)), options);
  element.addEventListener("touchend", () => (last = undefined), options);
  // The browser has taken the gesture to scroll the page.
  element.addEventListener("pointercancel", () => (last = undefined), options);
  element.addEventListener(
    "touchmove",
    (event) => {
      const now = single(event);
      if (!last || !now) return;
      move(last.clientX - now.clientX, last.clientY - now.clientY);
      last = now;
    },
    options,
  );
}

/** Scrolls the page by what lies beyond the picture's end, and gives the rest of `down`. */
export function scrollPast(down: number, hidden: { above: number; below: number }): number {
  const within = Math.max(-Math.max(0, hidden.above), Math.min(Math.max(0, hidden.below), down));
  const start = scrollY;
  scrollBy({ top: down - within, behavior: "instant" });
  return down - (scrollY - start);
}
