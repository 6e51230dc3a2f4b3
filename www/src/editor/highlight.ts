// Colours IR. Each line stands alone, so only the lines in view are ever looked at.

import { RangeSetBuilder } from "@codemirror/state";
import type { Line } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";
import type { DecorationSet, EditorView, ViewUpdate } from "@codemirror/view";
import { tokens } from "./tokens";

/** A table of data can fill a line of megabytes. */
const longestColoured = 2000;

export const highlighting = decorateVisibleLines((line, builder) => {
  for (const { kind, from, to } of tokens(line.text.slice(0, longestColoured))) {
    builder.add(line.from + from, line.from + to, Decoration.mark({ class: `token-${kind}` }));
  }
});

const signs = new Map(
  Object.entries({ "+": "added", "-": "removed", "<": "moved", ">": "moved" }).map(
    ([sign, status]) => [sign, Decoration.line({ class: `line-${status}` })],
  ),
);

/** Tints the lines of a text diff by their sign. */
export const diffTints = decorateVisibleLines((line, builder) => {
  const tint = signs.get(line.text.charAt(0));
  if (tint) builder.add(line.from, line.from, tint);
});

function decorateVisibleLines(decorate: (line: Line, into: RangeSetBuilder<Decoration>) => void) {
  const build = (view: EditorView): DecorationSet => {
    const builder = new RangeSetBuilder<Decoration>();
    for (const { from } of view.viewportLineBlocks) decorate(view.state.doc.lineAt(from), builder);
    return builder.finish();
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: build(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.decorations = build(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
