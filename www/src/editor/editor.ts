// The editor for the input, and the viewer for text that the engine prints.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import type { Extension, Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import type { Reading, Span } from "../engine/protocol";
import { diffTints, highlighting, setLanguage } from "./highlight";

export interface Edit {
  /** False when a lot came at once, so that there is no next key to wait for. */
  typed: boolean;
  /** The user left nothing of the old text. */
  replacesAll: boolean;
}

interface Setup {
  /** Its accessible name, and what it says while empty. */
  label?: string;
  hint?: string;
  change: (edit: Edit) => void;
  /** The user put the cursor at this offset. */
  point: (offset: number) => void;
}

/** Goes with a replacement of the text, and comes back whenever that is undone or redone. */
const companion = StateEffect.define<() => void>();

const setLinked = StateEffect.define<number | undefined>();
const linkedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lines, transaction) {
    const effect = transaction.effects.find((each) => each.is(setLinked));
    if (!effect) return lines.map(transaction.changes);
    if (effect.value === undefined) return Decoration.none;
    const { from } = transaction.newDoc.lineAt(effect.value);
    return Decoration.set(Decoration.line({ class: "line-linked" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** Joining megabytes of lines takes a while, and the draft asks at each choice. */
  private joined: { doc: Text; text: string } | undefined;

  constructor(text: string, listeners: Setup, root?: ShadowRoot) {
    this.extensions = [
      basics(listeners.label ?? "IR input"),
      history(),
      invertedEffects.of(({ effects }) => effects.filter((each) => each.is(companion))),
      keymap.of([...historyKeymap, ...lintKeymap]),
      linkedLine,
      placeholder(listeners.hint ?? "Paste or drop LLVM IR, SPIR-V, C or C++."),
      // The page opens a dropped file in place of the text; the editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, changes, transactions, state }) => {
        const isA = (kind: string) => transactions.some((each) => each.isUserEvent(kind));
        if (docChanged) {
          const effects = transactions.flatMap((each) => each.effects);
          const companions = effects.filter((each) => each.is(companion));
          let replacesAll = companions.length === 0;
          changes.iterGaps(() => (replacesAll = false));
          listeners.change({ typed: isA("input.type") || isA("delete"), replacesAll });
          if (isA("undo") || isA("redo")) for (const { value } of companions) value();
        } else if (isA("select.pointer") && state.selection.main.empty) {
          listeners.point(state.selection.main.head);
        }
      }),
    ];
    this.view = new EditorView({ root, doc: text, extensions: this.extensions });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  get hasFocus(): boolean {
    return this.view.hasFocus;
  }

  get length(): number {
    return this.view.state.doc.length;
  }

  text(): string {
    const { doc } = this.view.state;
    if (this.joined?.doc !== doc) this.joined = { doc, text: doc.toString() };
    return this.joined.text;
  }

  /** Starts afresh, with nothing to undo. It is no edit, so the listeners do not hear of it. */
  reset(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Undo brings the old text back. It and redo call `swapRest`, for what changed with the text. */
  replace(text: string, swapRest?: () => void): void {
    this.view.dispatch({
      changes: { from: 0, to: this.length, insert: text },
      selection: { anchor: 0 },
      effects: swapRest ? companion.of(swapRest) : [],
      annotations: isolateHistory.of("full"),
    });
    // CodeMirror's own scrolling would also move the page, where the editor is below the fold.
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Underlines its notes, and colours the text as its language. */
  showReading(reading: Pick<Reading, "notes" | "language"> | undefined): void {
    const diagnostics = (reading?.notes ?? []).map(({ span, severity, message }) => {
      return { from: this.clamp(span.from), to: this.clamp(span.to), severity, message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics), {
      effects: setLanguage.of(reading?.language),
    });
  }

  /** Lights the line of what is selected in the picture. */
  link(span: Span | undefined, scroll: boolean): void {
    const offset = span && this.clamp(span.from);
    const effects: StateEffect<unknown>[] = [setLinked.of(offset)];
    this.view.dispatch({ effects });
    if (span && scroll) this.reveal(span);
  }

  /** Scrolls the editor alone; on a phone, scrolling the page would hide the picture. */
  reveal(span: Span): void {
    const { scrollDOM } = this.view;
    const top = this.view.lineBlockAt(this.clamp(span.from)).top - scrollDOM.scrollTop;
    if (top < 0 || top > scrollDOM.clientHeight - 40) {
      scrollDOM.scrollTop += top - scrollDOM.clientHeight / 4;
    }
  }

  /** From 1. */
  lineAt(offset: number): number {
    return this.view.state.doc.lineAt(offset).number;
  }

  spanOfLine(line: number): Span {
    const { doc } = this.view.state;
    return doc.line(Math.min(line, doc.lines));
  }

  goTo(span: Span): void {
    const anchor = this.clamp(span.from);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
    this.view.focus();
  }

  private clamp(offset: number): number {
    return Math.min(offset, this.length);
  }
}

/** Shows text that cannot be edited. With `marks` it is a diff, and they are its changed tokens. */
export class Viewer {
  private readonly view: EditorView;
  private readonly diff = new Compartment();

  constructor(parent: HTMLElement, label: string) {
    const extensions = [basics(label), EditorState.readOnly.of(true), this.diff.of([])];
    this.view = new EditorView({ parent, extensions });
  }

  show(text: string, marks: Span[] | undefined, language: string | undefined): void {
    const changed = Decoration.mark({ class: "token-changed" });
    const ranges = marks?.map(({ from, to }) => changed.range(from, to));
    const extension = ranges ? [diffTints, EditorView.decorations.of(Decoration.set(ranges))] : [];
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      effects: [this.diff.reconfigure(extension), setLanguage.of(language)],
    });
  }

  destroy(): void {
    this.view.destroy();
  }
}

function basics(label: string): Extension {
  return [
    lineNumbers(),
    highlighting,
    search({ top: true }),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}
