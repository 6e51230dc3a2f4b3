// The source code of the function, beside its picture.

import { FileCode, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SourceCode, SourceLine } from "../../engine/protocol";
import { chooseRow, mode, mounted, sourceChoice } from "../model/controller";
import { addSourceFiles, askAboutLine, currentLine, isSourceOpen } from "../model/source-code";
import { lineFate, sourceCode } from "../model/source-code";
import { FileButton } from "../widgets/file-button";
import { IconButton, plural, signs } from "../widgets/small";

export function SourceButton() {
  const { sourceFile, sourceAdvice } = mounted.value?.scene ?? {};
  if (sourceFile === undefined && sourceAdvice === undefined) return null;
  return (
    <button
      class="button toggle"
      aria-label="Source"
      aria-pressed={isSourceOpen.value}
      title="Show the source code"
      onClick={() => (sourceChoice.value = !isSourceOpen.value)}
    >
      <FileCode />
      <span>Source</span>
    </button>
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
    const changed = list.current?.querySelector("[data-status]:not([data-status=same])");
    const line = list.current?.querySelector("[aria-pressed=true]") ?? changed;
    // `scrollIntoView` would move the page too, on a phone.
    if (!list.current || !(line instanceof HTMLElement)) return;
    const top = line.offsetTop - list.current.scrollTop;
    if (top < 0 || top + line.offsetHeight > list.current.clientHeight) {
      list.current.scrollTop = line.offsetTop - list.current.clientHeight / 3;
    }
  }, [current, code.path, code.lines[0]?.number]);
  return (
    <ol ref={list}>
      {code.lines.map((line, at) => (
        <li key={line.number} data-gap={line.number > (code.lines[at - 1]?.number ?? Infinity) + 1}>
          <Line line={line} isCurrent={line.number === current} />
        </li>
      ))}
    </ol>
  );
}

function Line({ line, isCurrent }: { line: SourceLine; isCurrent: boolean }) {
  const { number, text, status } = line;
  return (
    <button aria-pressed={isCurrent} data-status={status} onClick={() => askAboutLine(number)}>
      <span class="number">{number}</span>
      <span class={`sign ${status ?? ""}`}>{status && signs[status]}</span>
      <code>{text ?? (status && plural(Math.max(...line.instructions), "instruction"))}</code>
    </button>
  );
}

/** What became of the line that was clicked. */
function Fate() {
  const fate = lineFate.value;
  if (!fate) return <footer class="quiet">Click a line for its instructions.</footer>;
  const { line, loss } = fate;
  const found = sourceCode.value?.lines.find(({ number }) => number === line);
  const [before, after] = found?.instructions ?? [0, 0];
  return (
    <footer aria-live="polite">
      Line {line}: {plural(before, "instruction")} before, {after} after.{" "}
      {loss && mode.value !== "compare" && (
        <>
          Its last one went in{" "}
          <button class="link" onClick={() => chooseRow(loss.step)}>
            {loss.pass}
          </button>
          {loss.uncertain && ", or in an earlier pass that the log does not print"}.
        </>
      )}
    </footer>
  );
}
