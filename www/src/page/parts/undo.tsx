import { Undo2 } from "lucide-preact";
import { mode } from "../model/controller";
import { undo } from "../model/undo";

const modifier = /Mac|iP/.test(navigator.userAgent) ? "⌘" : "Ctrl+";

/** It is there only while the mode on screen has something to undo. */
export function UndoButton({ spelledOut }: { spelledOut?: boolean }) {
  const { next, steps } = undo[mode.value];
  if (next.value === undefined) return null;
  const label = `Undo ${next.value}`;
  return (
    <button
      class="button undo"
      aria-label={label}
      title={`${label} (${modifier}Z)`}
      onClick={() => steps.undo()}
    >
      <Undo2 />
      <span class="clipped">{spelledOut ? label : "Undo"}</span>
    </button>
  );
}
