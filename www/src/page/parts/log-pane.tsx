// The sidebar for a pass log: where it came from, and the steps of the function on screen.

import { FileText, FolderOpen, GitCompare, Info, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sentence } from "../../controller/verdict";
import type { LogSummary } from "../../engine/protocol";
import { readPickedFolder } from "../../sharing/dump-folder";
import { mostLogBytes } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { isLoadingLog, logProgress, logRows, logSource, logSummary } from "../model/controller";
import { partings, secondLogSource, secondLogSummary } from "../model/controller";
import { openFiles } from "../model/files";
import { cancelLog, closeLog, offeredLog, openLog, refusedLog, withdrawOffer } from "../model/log";
import { FileButton } from "../widgets/file-button";
import { IconButton, plural } from "../widgets/small";
import { LogSteps } from "./log-steps";
import { TwoRuns } from "./two-runs";
import { UndoButton } from "./undo";

export function LogPane() {
  const [log, second, offered] = [logSource.value, secondLogSource.value, offeredLog.value];
  const summary = isLoadingLog.value ? undefined : logSummary.value;
  const secondSummary = secondLogSummary.pending.value ? undefined : secondLogSummary.value;
  const isTooLarge = [log, second].some((each) => each && each.blob.size > mostLogBytes);
  return (
    <section class="pane log-pane" aria-label="Log">
      {offered && <Reading name={offered.name} onCancel={withdrawOffer} />}
      {log && isLoadingLog.value && !offered && <Reading name={log.name} onCancel={cancelLog} />}
      {log && summary && <Source log={log} summary={summary} />}
      {second && !secondSummary && <Reading name={second.name} onCancel={() => closeLog(second)} />}
      {second && secondSummary && <Source log={second} summary={secondSummary} />}
      {refusedLog.value && <Refusal {...refusedLog.value} />}
      {log && second && partings.value ? (
        <TwoRuns
          names={log.name === second.name ? ["First run", "Second run"] : [log.name, second.name]}
        />
      ) : (
        logRows.value && <LogSteps rows={logRows.value} />
      )}
      <Notes summary={summary} name={second && log?.name} />
      <Notes summary={secondSummary} name={second?.name} />
      {summary && !summary.problem && isTooLarge && (
        <p class="log-note">
          <Info />
          <span>This log is too large for a draft. After a reload, open it again.</span>
        </p>
      )}
      <PasteTarget />
      <footer class="log-actions">
        <FolderButton />
        <UndoButton spelledOut />
      </footer>
    </section>
  );
}

function Notes({ summary, name }: { summary: LogSummary | undefined; name: string | undefined }) {
  return (
    <>
      {summary?.notes.map(([line, message]) => (
        <p class="log-note">
          <Info />
          <span>
            {name ? `${name}, line` : "Line"} {line.toLocaleString("en")}: {message}.
          </span>
        </p>
      ))}
    </>
  );
}

function Reading({ name, onCancel }: { name: string; onCancel: () => void }) {
  return (
    <header class="log-source">
      <FileText />
      <b class="clipped">{name}</b>
      <progress aria-label="Reading the log" value={logProgress.value} />
      <button class="button outlined" onClick={onCancel}>
        Cancel
      </button>
    </header>
  );
}

function Source({ log, summary: { steps, problem } }: { log: Log; summary: LogSummary }) {
  const bytes = log.blob.size;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const isAlone = !secondLogSource.value;
  return (
    <>
      <header class="log-source">
        <FileText />
        <b class="clipped">{log.name}</b>
        <span class="quiet">
          {size}
          {!problem && `, ${plural(steps, "step")}`}
        </span>
        {isAlone && !problem && (
          <FileButton
            icon={GitCompare}
            label="Compare with another log"
            onFiles={(files) => void openFiles({ files }, { isSecondRun: true })}
          />
        )}
        <IconButton
          icon={X}
          label={isAlone ? "Close the log" : `Close ${log.name}`}
          onClick={() => closeLog(log)}
        />
      </header>
      {problem && (
        <p class="log-note error" role="alert">
          {sentence(problem)}.
        </p>
      )}
    </>
  );
}

function Refusal({ name, problem }: Log & { problem: string }) {
  return (
    <div class="log-note error refusal">
      <p role="alert">
        <b>{name} was not opened.</b> {sentence(problem)}.
      </p>
      <button class="button outlined" onClick={withdrawOffer}>
        Dismiss
      </button>
    </div>
  );
}

function FolderButton() {
  const chooser = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => chooser.current?.setAttribute("webkitdirectory", ""), []);
  return (
    <>
      <button
        class="button"
        title="As opt, mlir-opt, rustc, gcc or wasm-opt writes it"
        onClick={() => chooser.current?.click()}
      >
        <FolderOpen />
        Open a folder of dumps
      </button>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          void openFiles(readPickedFolder([...(currentTarget.files ?? [])]));
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** A log is not edited, so what is put here goes to the engine and not into the document. */
function PasteTarget() {
  const take = (text: string) =>
    text.trim() && openLog({ name: "Pasted log", blob: new Blob([text]) });
  const isEmpty = !logSource.value || logSummary.value?.problem !== undefined;
  return (
    <textarea
      class="log-target"
      aria-label="Log input"
      rows={1}
      data-empty={isEmpty}
      placeholder={`Paste ${isEmpty ? "a pass" : "another"} log here, or drop its file or folder anywhere.`}
      onPaste={(event) => {
        event.preventDefault();
        take(event.clipboardData?.getData("text") ?? "");
      }}
      onInput={({ currentTarget }) => {
        // A stray key is no log.
        if (currentTarget.value.includes("\n")) take(currentTarget.value);
        currentTarget.value = "";
      }}
    />
  );
}
