import { CircleAlert, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Note, Reading } from "../../engine/protocol";
import { editor, editorFolded, goToNote } from "../model/actions";
import { catalog, reading, source, title, sourceLanguage } from "../model/controller";
import { inputNotes } from "../model/input-notes";
import { PaneHeading, plural } from "../widgets/small";

const mostListed = 50;

export function InputPane() {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editor.element), []);

  return (
    <section class="pane input-pane" aria-label="Input" data-folded={editorFolded.value}>
      <PaneHeading title="Input" folded={editorFolded}>
        <NoteBadges reading={inputNotes.value} />
        <span class="quiet clipped">{title.value}</span>
        {Boolean(source.value?.text) && (
          <span class="badge quiet">
            {sourceLanguage.value ?? reading.value?.onlyDrawn ?? catalog.value?.dialect}
          </span>
        )}
      </PaneHeading>
      <div ref={host} class="editor" />
      <NoteList reading={inputNotes.value} onPick={goToNote} />
    </section>
  );
}

export function NoteBadges(props: { reading: Pick<Reading, "errors" | "warnings"> | undefined }) {
  const { errors = 0, warnings = 0 } = props.reading ?? {};
  return (
    <>
      {" "}
      {errors > 0 && <span class="badge error">{plural(errors, "error")}</span>}
      {warnings > 0 && <span class="badge warning">{plural(warnings, "warning")}</span>}
    </>
  );
}

export function NoteList(props: {
  reading: Pick<Reading, "notes"> | undefined;
  onPick: (note: Note) => void;
}) {
  const notes = props.reading?.notes ?? [];
  return (
    notes.length > 0 && (
      <ul class="notes" aria-label="Problems">
        {notes.slice(0, mostListed).map((note) => (
          <li>
            <button class={note.severity} onClick={() => props.onPick(note)}>
              {note.severity === "error" ? <CircleAlert /> : <TriangleAlert />}
              <span>{note.message}</span>
              <code>
                {note.line}:{note.column}
              </code>
            </button>
          </li>
        ))}
      </ul>
    )
  );
}
