// The source code of the function, beside its picture.

import { FileCode, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Remark, SourceCode, SourceLine } from "../../engine/protocol";
import { against, chooseRow, chosenRange, mode, mounted, sourceChoice } from "../model/controller";
import { addSourceFiles, askAboutLine, currentLine, isSourceOpen } from "../model/source-code";
import { lineFate, sourceCode } from "../model/source-code";
import { FileButton } from "../widgets/file-button";
import { signs } from "../../graph/signs";
import { IconButton, plural, Toggle } from "../widgets/small";
import { RemarkList } from "./remarks";
import { RemarkCount } from "./step-list";

export function SourceButton() {
  const { sourceFile, sourceAdvice } = mounted.value?.scene ?? {};
  if (sourceFile === undefined && sourceAdvice === undefined) return null;
  return (
    <Toggle
      icon={FileCode}
      label="Source"
      title="Show the source code"
      isOn={isSourceOpen.value}
      onClick={() => (sourceChoice.value = !isSourceOpen.value)}
    />
  );
}

export function SourcePane() {
  const { sourceFile, sourceAdvice } = mounted.value?.scene ?? {};
  const code = sourceCode.value;
  return (
    <section class="source-pane" aria-label="Source code">
      <header>
        <b class="clipped" title={code?.path}>
          {sourceFile ?? "Source code"}
        </b>
        {code && (
          <FileButton
            label="Open the source file"
            onFiles={(files) => void addSourceFiles(files)}
          />
        )}
        <IconButton
          icon={X}
          label="Close the source"
          onClick={() => (sourceChoice.value = false)}
        />
      </header>
      {sourceAdvice && <p class="quiet">{sourceAdvice}</p>}
      {code && !code.hasText && <p class="quiet">Drop {sourceFile} here to see its text.</p>}
      {code && <Lines code={code} />}
      {code && <Fate />}
    </section>
  );
}

function Lines({ code }: { code: SourceCode }) {
  const list = useRef<HTMLOListElement>(null);
  const current = currentLine.value;
  useLayoutEffect(() => {
    const wanted = [
      "[aria-pressed=true]",
      "[data-remarked=true]",
      "[data-status]:not([data-status=same])",
    ];
    const line = wanted.map((selector) => list.current?.querySelector(selector)).find(Boolean);
    // `scrollIntoView` would move the page too, on a phone.
    if (!list.current || !(line instanceof HTMLElement)) return;
    const top = line.offsetTop - list.current.scrollTop;
    if (top < 0 || top + line.offsetHeight > list.current.clientHeight) {
      list.current.scrollTop = line.offsetTop - list.current.clientHeight / 3;
    }
  }, [current, code]);
  return (
    <ol ref={list} data-has-remarks={code.lines.some(({ remarks }) => remarks.length > 0)}>
      {code.lines.map((line, at) => (
        <li key={line.number} data-gap={line.number > (code.lines[at - 1]?.number ?? Infinity) + 1}>
          <Line line={line} isCurrent={line.number === current} />
        </li>
      ))}
    </ol>
  );
}

function Line({ line, isCurrent }: { line: SourceLine; isCurrent: boolean }) {
  const { number, text, status, remarks } = line;
  const hasNews = remarks.some(isOfChosenSteps);
  return (
    <button
      aria-pressed={isCurrent}
      data-status={status}
      data-remarked={hasNews}
      onClick={() => askAboutLine(number)}
    >
      <span class="number">{number}</span>
      <span class={`sign ${status ?? ""}`}>{status && signs[status]}</span>
      <span class="marks">{remarks.length > 0 && <RemarkCount count={remarks.length} />}</span>
      <code>{text ?? (status && plural(Math.max(...line.instructions), "instruction"))}</code>
    </button>
  );
}

function isOfChosenSteps({ step }: Remark): boolean {
  const range = chosenRange.value;
  return range !== undefined && step !== undefined && range.from <= step && step < range.to;
}

/** What became of the line that was clicked. */
function Fate() {
  const fate = lineFate.value;
  if (!fate) return <footer class="quiet">Click a line for its instructions.</footer>;
  const { line, loss } = fate;
  const found = sourceCode.value?.lines.find(({ number }) => number === line);
  const [before, after] = found?.instructions ?? [0, 0];
  // Where only remarks name the file, nothing is known of its instructions.
  const hasCode = sourceCode.value?.lines.some(({ status }) => status !== undefined);
  return (
    <footer aria-live="polite">
      Line {line}
      {hasCode ? `: ${plural(before, "instruction")} before, ${after} after. ` : ". "}
      {loss && mode.value !== "compare" && !against.value && (
        <>
          Its last one went in{" "}
          <button class="link" onClick={() => chooseRow(loss.step)}>
            {loss.pass}
          </button>
          {loss.uncertain && ", or in an earlier pass that the log does not print"}.
        </>
      )}
      {found?.remarks[0] && <RemarkList list={found.remarks} hasSteps />}
    </footer>
  );
}
