import { CircleAlert, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { editor, editorFolded, goToNote, title } from "../model/actions";
import { reading } from "../model/results";
import { PaneHeading, plural } from "../widgets/small";

const mostListed = 50;

export function InputPane() {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editor.element), []);

  const { notes = [], errors = 0, warnings = 0 } = reading.value ?? {};
  return (
    <section class="pane input-pane" aria-label="Input" data-folded={editorFolded.value}>
      <PaneHeading title="Input" folded={editorFolded}>
        {errors > 0 && <span class="badge error">{plural(errors, "error")}</span>}
        {warnings > 0 && <span class="badge warning">{plural(warnings, "warning")}</span>}
        <span class="quiet clipped">{title.value}</span>
      </PaneHeading>
      <div ref={host} class="editor" />
      {notes.length > 0 && (
        <ul class="notes" aria-label="Problems">
          {notes.slice(0, mostListed).map((note) => (
            <li>
              <button class={note.severity} onClick={() => goToNote(note)}>
                {note.severity === "error" ? <CircleAlert /> : <TriangleAlert />}
                <span>{note.message}</span>
                <code>
                  {note.line}:{note.column}
                </code>
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
