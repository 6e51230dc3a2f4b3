// Colours IR. Each line stands alone, so only the lines in view are ever looked at.

import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import type { Line } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";
import type { DecorationSet, EditorView, ViewUpdate } from "@codemirror/view";
import { tokens } from "./tokens";

/** A table of data can fill a line of megabytes. */
const longestColoured = 2000;

/** As the engine calls it. */
export const setLanguage = StateEffect.define<string | undefined>();
const language = StateField.define<string | undefined>({
  create: () => undefined,
  update(known, { effects }) {
    const effect = effects.find((each) => each.is(setLanguage));
    return effect ? effect.value : known;
  },
});

export const highlighting = [
  language,
  decorateVisibleLines((line, builder, title) => {
    for (const { kind, from, to } of tokens(line.text.slice(0, longestColoured), title)) {
      builder.add(line.from + from, line.from + to, Decoration.mark({ class: `token-${kind}` }));
    }
  }),
];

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

function decorateVisibleLines(
  decorate: (line: Line, into: RangeSetBuilder<Decoration>, title: string | undefined) => void,
) {
  const build = (view: EditorView): DecorationSet => {
    const builder = new RangeSetBuilder<Decoration>();
    const { doc } = view.state;
    for (const { from } of view.viewportLineBlocks) {
      decorate(doc.lineAt(from), builder, view.state.field(language));
    }
    return builder.finish();
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: build(view),
      update(update: ViewUpdate) {
        const isRetitled = update.startState.field(language) !== update.state.field(language);
        if (update.docChanged || update.viewportChanged || isRetitled) {
          this.decorations = build(update.view);
        }
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
