// Whether the host page is light or dark, however it chooses that.

/** Light text means a dark page. A canvas turns any CSS colour into plain numbers. */
export function themeAround(element: Element): "light" | "dark" {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pixel) return "light";
  pixel.fillStyle = getComputedStyle(element).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "dark" : "light";
}

/** Calls `listener` whenever the host may have switched its theme. */
export function watchTheme(listener: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(listener);
  for (const top of [document.documentElement, document.body])
    observer.observe(top, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener, { signal });
  const afterFade = ({ propertyName }: TransitionEvent) => propertyName === "color" && listener();
  addEventListener("transitionend", afterFade, { signal });
}
