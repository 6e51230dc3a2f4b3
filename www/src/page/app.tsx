import { signal, useSignal } from "@preact/signals";
import { FileUp } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { readDrop } from "../sharing/dump-folder";
import { editorFolded, refusal, sidebarFolded } from "./model/actions";
import { isLoneText, mode, reading, secondPasses, hasNoRun } from "./model/controller";
import { openFiles } from "./model/files";
import { undo } from "./model/undo";
import { ComparePanes } from "./parts/compare-panes";
import { Header } from "./parts/header";
import { InputPane } from "./parts/input-pane";
import { LlvmPane } from "./parts/llvm-pane";
import { LogPane } from "./parts/log-pane";
import { LoneTextPane } from "./parts/lone-text-pane";
import { PairPane } from "./parts/pair-pane";
import { PipelinePane, pipelineFolded } from "./parts/pipeline-pane";
import { SecondPipelinePane } from "./parts/second-pipeline";
import { Stage } from "./parts/stage";
import { WhosePasses } from "./parts/whose-passes";
import { useUndoKeys } from "./widgets/shortcuts";
import { Splitter } from "./widgets/splitter";

const sidebarWidth = signal<number>();
const pipelineHeight = signal<number>();

export function App() {
  useUndoKeys(undo[mode.value].steps);
  const hasPipeline = !hasNoRun.value;
  const bothOpen = hasPipeline && !pipelineFolded.value && !editorFolded.value;
  const pixels = (size: number | undefined) => (size === undefined ? undefined : `${size}px`);
  return (
    <>
      <Header />
      <main class="workspace">
        <div
          class="sidebar"
          hidden={sidebarFolded.value}
          style={{ "--width": pixels(sidebarWidth.value) }}
        >
          {mode.value === "compare" && <ComparePanes />}
          {mode.value === "log" && <LogPane />}
          {mode.value === "llvm" && (
            <>
              <WhosePasses />
              <LlvmPane height={editorFolded.value ? undefined : pixels(pipelineHeight.value)} />
              {!editorFolded.value && (
                <Splitter label="Pipeline height" size={pipelineHeight} side="height" least={120} />
              )}
              <InputPane />
            </>
          )}
          {mode.value === "passes" && (
            <>
              {hasPipeline && <WhosePasses />}
              {isLoneText.value && <LoneTextPane />}
              {reading.value?.pair && !reading.value.onlyDrawn && <PairPane />}
              {hasPipeline && (
                <PipelinePane height={bothOpen ? pixels(pipelineHeight.value) : undefined} />
              )}
              {bothOpen && (
                <Splitter label="Pipeline height" size={pipelineHeight} side="height" least={120} />
              )}
              {hasPipeline && secondPasses.value !== undefined && <SecondPipelinePane />}
              <InputPane />
            </>
          )}
        </div>
        {!sidebarFolded.value && (
          <Splitter label="Sidebar width" size={sidebarWidth} side="width" least={280} />
        )}
        <Stage />
      </main>
      <DropTarget />
    </>
  );
}

/** The whole window takes files, or a folder. */
function DropTarget() {
  const hovering = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act(event);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    onFiles("dragover", () => (hovering.value = true));
    onFiles("dragleave", (event) => (hovering.value = event.relatedTarget !== null));
    onFiles("drop", (event) => {
      hovering.value = false;
      const pane =
        event.target instanceof Element ? event.target.closest<HTMLElement>("[data-side]") : null;
      const side = pane ? (pane.dataset.side === "0" ? 0 : 1) : undefined;
      if (!event.dataTransfer) return;
      readDrop(event.dataTransfer).then(
        (dropped) => openFiles(dropped, { side }),
        () => (refusal.value = "The folder could not be read."),
      );
    });
    return () => listening.abort();
  }, []);

  return (
    <div class="drop-target" hidden={!hovering.value}>
      <FileUp />
      Drop to open. The file stays on this computer.
    </div>
  );
}
