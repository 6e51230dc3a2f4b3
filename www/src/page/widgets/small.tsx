// The smallest shared pieces of the page.

import type { Signal } from "@preact/signals";
import { ChevronDown } from "lucide-preact";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Status, Tally } from "../../engine/protocol";
import { signs } from "../../graph/signs";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon: Icon, label, shortcut, ...rest }: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button class="button icon" aria-label={label} title={title} {...rest}>
      <Icon />
    </button>
  );
}

interface ToggleProps {
  icon: LucideIcon;
  label: string;
  title: string;
  isOn: boolean;
  onClick: () => void;
}

/** A button that stays pressed. In a narrow pane only its icon shows. */
export function Toggle({ icon: Icon, label, isOn, ...rest }: ToggleProps) {
  return (
    <button class="button toggle" aria-label={label} aria-pressed={isOn} {...rest}>
      <Icon />
      <span>{label}</span>
    </button>
  );
}

interface HeadingProps {
  title: string;
  folded: Signal<boolean>;
  children?: ComponentChildren;
}

/** The heading of a pane, which folds it. */
export function PaneHeading({ title, folded, children }: HeadingProps) {
  return (
    <header class="pane-heading">
      <h2>
        <button aria-expanded={!folded.value} onClick={() => (folded.value = !folded.value)}>
          <ChevronDown />
          {title}
        </button>
      </h2>
      {children}
    </header>
  );
}

interface ChoiceProps {
  label: string;
  value: Signal<boolean>;
  off: string;
  on: string;
}

/** Two buttons, of which one is pressed. */
export function Choice({ label, value, off, on }: ChoiceProps) {
  return (
    <div class="tabs" role="group" aria-label={label}>
      {[false, true].map((each) => (
        <button aria-pressed={value.value === each} onClick={() => (value.value = each)}>
          {each ? on : off}
        </button>
      ))}
    </div>
  );
}

export function Counts({ tally }: { tally: Tally }) {
  const kinds = (["added", "removed", "changed", "moved"] as const).filter((kind) => tally[kind]);
  if (kinds.length === 0) return <span class="counts quiet">same code</span>;
  const words = kinds.map((kind) => `${tally[kind]} ${kind}`).join(", ");
  return (
    <span class="counts" title={`Instructions: ${words}`}>
      {kinds.map((kind) => (
        <span class={kind}>{signs[kind] + tally[kind].toLocaleString("en")}</span>
      ))}
    </span>
  );
}

export function StatusSign({ status }: { status: Status }) {
  const label = status === "same" ? "unchanged" : status;
  return (
    <span class={`sign ${status}`} role="img" aria-label={label} title={label}>
      {signs[status]}
    </span>
  );
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : many}`;
}

/** Browsers round their clocks to a tenth of a millisecond, or more. */
export function duration(milliseconds: number): string {
  if (milliseconds < 0.1) return "<0.1 ms";
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}
