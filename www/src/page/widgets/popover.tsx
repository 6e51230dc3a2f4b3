import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface Props {
  /** The accessible name of both the button and the panel. */
  label: string;
  button: ComponentChildren;
  buttonClass?: string;
  width: number;
  /** Called only while the panel is open. */
  children: (close: () => void) => ComponentChildren;
}

const margin = 8;

/** A button with a panel that opens beside it. The browser handles Escape and outside clicks. */
export function Popover({ label, button, buttonClass = "button", width, children }: Props) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  const place = (event: ToggleEvent) => {
    setOpen(event.newState === "open");
    const box = opener.current?.getBoundingClientRect();
    if (!box || !panel.current) return;
    const fitted = Math.min(width, innerWidth - 2 * margin);
    const upwards = box.top > innerHeight * 0.6;
    Object.assign(panel.current.style, {
      width: `${fitted}px`,
      left: `${Math.max(margin, Math.min(box.left, innerWidth - fitted - margin))}px`,
      top: upwards ? "auto" : `${box.bottom + 4}px`,
      bottom: upwards ? `${innerHeight - box.top + 4}px` : "auto",
      maxHeight: `${(upwards ? box.top : innerHeight - box.bottom) - 2 * margin}px`,
    });
  };

  return (
    <>
      <button
        ref={opener}
        class={buttonClass}
        popovertarget={id}
        aria-label={label}
        aria-expanded={open}
        title={label}
      >
        {button}
      </button>
      <div
        ref={panel}
        id={id}
        class="popover"
        popover="auto"
        role="dialog"
        aria-label={label}
        onBeforeToggle={place}
      >
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
