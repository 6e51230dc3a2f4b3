// The sidebar for a pass log: where it came from, and the steps of the function on screen.

import { signal } from "@preact/signals";
import { ChevronRight, FileText, FolderOpen, Info, Search, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LogRow } from "../../engine/protocol";
import { readPickedFolder } from "../../sharing/dump-folder";
import { mostLogBytes } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { chooseRow, chosenRange, isLoadingLog, logProgress, logRows } from "../model/controller";
import { logSource, logSummary } from "../model/controller";
import { openAsIr, openFiles } from "../model/files";
import { cancelLog, closeLog, offeredLog, openLog, refusedLog, withdrawOffer } from "../model/log";
import { logTallies } from "../model/tallies";
import { Counts, IconButton, plural } from "../widgets/small";
import { UndoButton } from "./undo";
import { sentence } from "./verdict";

const mostListed = 1000;
const search = signal("");
/** The first step of each run of unchanged ones that is unfolded. */
const unfolded = signal(new Set<number>());

export function LogPane() {
  const summary = isLoadingLog.value ? undefined : logSummary.value;
  const [log, offered] = [logSource.value, offeredLog.value];
  return (
    <section class="pane log-pane" aria-label="Log">
      {offered && <Reading name={offered.name} onCancel={withdrawOffer} />}
      {log && isLoadingLog.value && !offered && <Reading name={log.name} onCancel={cancelLog} />}
      {log && summary && <Source log={log} />}
      {refusedLog.value && <Refusal {...refusedLog.value} />}
      {summary?.problem && (
        <p class="log-note error" role="alert">
          {sentence(summary.problem)}.
        </p>
      )}
      {logRows.value && <Steps rows={logRows.value} />}
      {summary?.notes.map(([line, message]) => (
        <p class="log-note">
          <Info />
          <span>
            Line {line.toLocaleString("en")}: {message}.
          </span>
        </p>
      ))}
      {log && summary && !summary.problem && log.blob.size > mostLogBytes && (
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

function Source({ log }: { log: Log }) {
  const [bytes, summary] = [log.blob.size, logSummary.value];
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return (
    <header class="log-source">
      <FileText />
      <b class="clipped">{log.name}</b>
      <span class="quiet">
        {size}
        {summary && !summary.problem && `, ${plural(summary.steps, "step")}`}
      </span>
      <IconButton icon={X} label="Close the log" onClick={closeLog} />
    </header>
  );
}

function Refusal({ name, blob, problem }: Log & { problem: string }) {
  const openElsewhere = (file: File) => {
    withdrawOffer();
    openAsIr(file);
  };
  return (
    <div class="log-note error refusal">
      <p role="alert">
        <b>{name} was not opened.</b> {sentence(problem)}.
      </p>
      {blob instanceof File && /\.(ll|spvasm)$/i.test(name) && (
        <button class="button outlined" onClick={() => openElsewhere(blob)}>
          Open it as IR
        </button>
      )}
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
        title="The dumps that opt writes with -ir-dump-directory"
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

function Steps({ rows }: { rows: LogRow[] }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[data-chosen=true]")?.scrollIntoView({ block: "nearest" });
  }, [chosenRange.value]);
  const wanted = search.value.trim().toLowerCase();
  const found = rows.filter(({ pass }) => pass.toLowerCase().includes(wanted));
  const changes = rows.filter(({ changed }) => changed).length;
  return (
    <>
      <label class="picker-search">
        <Search />
        <input
          type="search"
          aria-label="Search passes"
          placeholder="Search passes"
          value={search.value}
          onInput={({ currentTarget }) => (search.value = currentTarget.value)}
        />
      </label>
      <ol ref={list} class="passes" aria-label="Steps">
        <li class="pass" data-chosen={!chosenRange.value}>
          <button
            class="pass-name"
            aria-pressed={!chosenRange.value}
            onClick={() => (chosenRange.value = undefined)}
          >
            <b>Whole log</b>
            <span class="counts quiet">
              {changes.toLocaleString("en")} of {plural(rows.length, "step")} changed it
            </span>
          </button>
        </li>
        {wanted
          ? found.slice(0, mostListed).map((row) => <Step key={row.step} row={row} />)
          : runs(rows).map((run) => <Run key={run[0]?.step} rows={run} />)}
        {found.length === 0 && <li class="fold">No such pass ran on this function.</li>}
      </ol>
    </>
  );
}

/** Each change alone, and the steps between them together. */
function runs(rows: LogRow[]): LogRow[][] {
  const all: LogRow[][] = [];
  for (const row of rows) {
    const last = all.at(-1);
    const isAlike = !last?.[0]?.changed && last?.[0]?.unprinted === row.unprinted;
    if (last && !row.changed && isAlike) last.push(row);
    else all.push([row]);
  }
  return all;
}

function Run({ rows }: { rows: LogRow[] }) {
  const [first] = rows;
  if (!first) return null;
  if (first.changed || (first.unprinted && rows.length === 1)) return <Step row={first} />;
  const isOpen = unfolded.value.has(first.step);
  const toggle = () => (unfolded.value = unfolded.value.symmetricDifference(new Set([first.step])));
  return (
    <>
      <li class="fold">
        <button aria-expanded={isOpen} onClick={toggle}>
          <ChevronRight />
          {plural(rows.length, "step")} {first.unprinted ? "not printed" : "without change"}
        </button>
      </li>
      {isOpen && rows.slice(0, mostListed).map((row) => <Step key={row.step} row={row} />)}
    </>
  );
}

function Step({ row }: { row: LogRow }) {
  const { step, pass, line, changed, machine, partial, uncertain, unprinted } = row;
  const [range, tally] = [chosenRange.value, logTallies.value.get(step)];
  const chosen = range !== undefined && range.from <= step && step < range.to;
  const choose = ({ shiftKey }: MouseEvent) => {
    if (!shiftKey || !range) chooseRow(step);
    else chosenRange.value = { from: Math.min(range.from, step), to: Math.max(range.to, step + 1) };
  };
  return (
    <li class="pass" data-chosen={chosen} data-changed={changed}>
      <span class="step-number">{step + 1}</span>
      <button
        class="pass-name"
        aria-pressed={chosen}
        title={`${pass}, at line ${line.toLocaleString("en")}`}
        onClick={choose}
      >
        <code>{pass}</code>
        {machine && <span class="badge quiet">MIR</span>}
        {partial && <span class="badge accent">partial</span>}
        {uncertain && <span class="badge warning">uncertain</span>}
        {tally && <Counts tally={tally} />}
        {!changed && <span class="counts quiet">{unprinted ? "not printed" : "no change"}</span>}
      </button>
    </li>
  );
}
