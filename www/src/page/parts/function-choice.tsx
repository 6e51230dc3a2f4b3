// Which function is on screen, and which other one it is compared with.

import { batch } from "@preact/signals";
import { ChevronsUpDown, GitCompare, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { FunctionEntry } from "../../engine/protocol";
import { goToFunction } from "../model/actions";
import {
  against,
  chooseFunction,
  chosenAgainst,
  functionName,
  functions,
} from "../model/controller";
import { isOutsideShown, outside } from "../model/controller";
import { Picker } from "../widgets/picker";
import { Popover } from "../widgets/popover";
import { IconButton, plural, StatusSign } from "../widgets/small";

export function FunctionChoice() {
  const all = functions.value?.list;
  const [items, count, changed] = useMemo(() => {
    const differing = all?.filter(({ status }) => status !== "same") ?? [];
    const same = all?.filter(({ status }) => status === "same") ?? [];
    const countOf = (entries = all) => entries?.filter(({ isFunction }) => isFunction).length ?? 0;
    return [[...differing, ...same], countOf(), countOf(differing)];
  }, [all]);
  const current = items.find(({ name }) => name === functionName.value);
  const button = (
    <>
      <Title entry={current} />
      {count > 1 && current?.isFunction && (
        <span class="quiet">of {count.toLocaleString("en")}</span>
      )}
      <ChevronsUpDown />
    </>
  );
  return (
    <>
      <Popover label="Function" button={button} buttonClass="button outlined function" width={480}>
        {(close) => (
          <Functions
            items={items}
            current={current}
            footer={`${changed.toLocaleString("en")} of ${plural(count, "function")} changed`}
            onPick={(name) => {
              goToFunction(name);
              close();
            }}
          />
        )}
      </Popover>
      {count > 1 && current?.isFunction && <OtherFunction items={items} current={current} />}
      <OutsideButton />
    </>
  );
}

function OtherFunction({ items, current }: { items: FunctionEntry[]; current: FunctionEntry }) {
  const name = against.value?.second ? undefined : against.value?.function;
  const other = items.find((entry) => entry.name === name);
  const button = (
    <>
      <GitCompare />
      {other && <Title entry={other} />}
    </>
  );
  const compareWith = (next: string) =>
    batch(() => {
      chooseFunction(current.name);
      chosenAgainst.value = next;
    });
  return (
    <>
      <Popover
        label="Compare with another function"
        button={button}
        buttonClass={other ? "button outlined function" : "button icon"}
        width={480}
      >
        {(close) => (
          <Functions
            items={items.filter((entry) => entry.isFunction && entry !== current)}
            current={other}
            footer={`It takes the place of the version after, and @${current.title} is the version before.`}
            onPick={(next) => {
              compareWith(next);
              close();
            }}
          />
        )}
      </Popover>
      {other && (
        <IconButton
          icon={X}
          label="Stop comparing the functions"
          onClick={() => (chosenAgainst.value = undefined)}
        />
      )}
    </>
  );
}

function Title({ entry }: { entry: FunctionEntry | undefined }) {
  return (
    <code class="clipped" title={entry?.demangled}>
      {entry ? (entry.isFunction ? "@" : "") + entry.title : "no function"}
    </code>
  );
}

interface ListProps {
  items: FunctionEntry[];
  current: FunctionEntry | undefined;
  footer: ComponentChildren;
  onPick: (name: string) => void;
}

function Functions({ onPick, ...rest }: ListProps) {
  return (
    <Picker
      {...rest}
      label="Search functions"
      texts={({ name, title, demangled }) => [title, `${demangled ?? ""} ${name}`]}
      rowHeight={28}
      render={({ name, title, demangled, status, size }) => (
        <>
          <StatusSign status={status} />
          <code class="clipped" title={[demangled, name].filter(Boolean).join("\n")}>
            {title}
          </code>
          <small>{size}</small>
        </>
      )}
      onPick={({ name }) => onPick(name)}
    />
  );
}

/** A changed global can matter more than the function on screen, so it is not left to the list. */
function OutsideButton() {
  const entry = outside.value;
  if (!entry || entry.status === "same" || isOutsideShown.value || against.value) return null;
  return (
    <button
      class="button outside"
      aria-label="Changed outside functions"
      title="Globals, declarations or settings changed"
      onClick={() => goToFunction(entry.name)}
    >
      <StatusSign status="changed" />
      {entry.title}
    </button>
  );
}
