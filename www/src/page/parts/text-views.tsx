import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { resource } from "../../controller/resource";
import { Viewer } from "../../editor/editor";
import type { Span } from "../../engine/protocol";
import { against, engine, onlyDrawn, range, subject, tab, showsLog } from "../model/controller";
import { CopyButton } from "../widgets/copy";
import { Choice } from "../widgets/small";
import { NoiseButton } from "./noise";

const wholeModule = signal(false);
const hasWholeModule = computed(() => !showsLog.value && !against.value);

const textDiff = resource((signal) => {
  if (tab.value !== "text" || !subject.value) return undefined;
  return engine().call("textDiff", [subject.value.name, subject.value.range], signal);
});

const printed = resource((signal) => {
  if (tab.value !== "ir" || !range.value) return undefined;
  const name = wholeModule.value && hasWholeModule.value ? undefined : subject.value?.name;
  return engine().call("print", [name, subject.value?.range ?? range.value], signal);
});

export function TextDiffView() {
  const { text = "", marks } = textDiff.value ?? {};
  return (
    <div class="sheet">
      <div class="sheet-bar">
        <span class="quiet">
          Values keep their names from the input, so renumbering is no change.
        </span>
        <div class="cluster">
          <NoiseButton />
          <CopyButton text={text} />
        </div>
      </div>
      <Listing label="Text diff" text={text} marks={marks} />
    </div>
  );
}

export function IrView() {
  const text = printed.value ?? "";
  return (
    <div class="sheet">
      <div class="sheet-bar">
        {!hasWholeModule.value ? (
          <span class="quiet">
            {against.value ? "The version after." : "As the log has it after the chosen steps."}
          </span>
        ) : (
          <Choice label="Extent" value={wholeModule} off="This function" on="Whole module" />
        )}
        <CopyButton text={text} />
      </div>
      <Listing label="Resulting IR" text={text} />
    </div>
  );
}

function Listing({ label, text, marks }: { label: string; text: string; marks?: Span[] }) {
  const host = useRef<HTMLDivElement>(null);
  const viewer = useRef<Viewer>(null);
  useLayoutEffect(() => {
    viewer.current = host.current && new Viewer(host.current, label);
    return () => viewer.current?.destroy();
  }, []);
  const language = onlyDrawn.value;
  useLayoutEffect(() => viewer.current?.show(text, marks, language), [text, marks, language]);
  return <div ref={host} class="editor" />;
}
