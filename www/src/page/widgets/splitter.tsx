import type { Signal } from "@preact/signals";
import { useRef } from "preact/hooks";

interface Props {
  label: string;
  /** The size of the element before this one; none means its natural size. */
  size: Signal<number | undefined>;
  side: "width" | "height";
  least: number;
}

/** A border that resizes the pane before it, by dragging or with the arrow keys. */
export function Splitter({ label, size, side, least }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const box = () => element.current?.previousElementSibling?.getBoundingClientRect();
  const whole = () => element.current?.parentElement?.getBoundingClientRect()[side] ?? 0;
  const resize = (to: number) => (size.value = Math.max(least, Math.min(to, whole() - least)));

  return (
    <div
      ref={element}
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={side === "width" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round((100 * (size.value ?? box()?.[side] ?? 0)) / (whole() || 1))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        const pane = box();
        if (!pane || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(side === "width" ? event.clientX - pane.left : event.clientY - pane.top);
      }}
      onDblClick={() => (size.value = undefined)}
      onKeyDown={(event) => {
        const step = { ArrowLeft: -24, ArrowUp: -24, ArrowRight: 24, ArrowDown: 24 }[event.key];
        if (step) resize((box()?.[side] ?? 0) + step);
      }}
    />
  );
}
