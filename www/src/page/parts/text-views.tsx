import { signal, useSignal } from "@preact/signals";
import { Check, Copy } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { createViewer } from "../../editor/editor";
import { tab } from "../model/input";
import { resource } from "../model/resource";
import { engine, range, subject } from "../model/results";
import { Choice } from "../widgets/small";

const wholeModule = signal(false);

const textDiff = resource((signal) => {
  if (tab.value !== "text" || !subject.value) return undefined;
  return engine.call("textDiff", [subject.value.name, subject.value.range], signal);
});

const printed = resource((signal) => {
  if (tab.value !== "ir" || !range.value) return undefined;
  const name = wholeModule.value ? undefined : subject.value?.name;
  return engine.call("print", [name, range.value.to], signal);
});

export function TextDiffView() {
  const text = textDiff.value ?? "";
  return (
    <div class="sheet">
      <div class="sheet-bar">
        <span class="quiet">
          Values keep their names from the input, so renumbering is no change.
        </span>
        <CopyButton text={text} />
      </div>
      <Viewer label="Text diff" text={text} isDiff />
    </div>
  );
}

export function IrView() {
  const text = printed.value ?? "";
  return (
    <div class="sheet">
      <div class="sheet-bar">
        <Choice label="Extent" value={wholeModule} off="This function" on="Whole module" />
        <CopyButton text={text} />
      </div>
      <Viewer label="Resulting IR" text={text} isDiff={false} />
    </div>
  );
}

function Viewer({ label, text, isDiff }: { label: string; text: string; isDiff: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  const viewer = useRef<ReturnType<typeof createViewer>>(null);
  useLayoutEffect(() => {
    viewer.current = host.current && createViewer(host.current, label, isDiff);
    return () => viewer.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const view = viewer.current;
    view?.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
  return <div ref={host} class="editor" />;
}

function CopyButton({ text }: { text: string }) {
  const label = useSignal("Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      label.value = "Copied";
    } catch {
      label.value = "Not allowed: select the text and copy it";
    }
    setTimeout(() => (label.value = "Copy"), 2500);
  };
  return (
    <button class="button outlined" disabled={!text} onClick={() => void copy()}>
      {label.value === "Copied" ? <Check /> : <Copy />}
      {label.value}
    </button>
  );
}
