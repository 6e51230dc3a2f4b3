// Colours LLVM IR. No token spans lines, so only the lines in view are ever looked at.

import { RangeSetBuilder } from "@codemirror/state";
import type { Line } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";
import type { DecorationSet, EditorView, ViewUpdate } from "@codemirror/view";

const name = String.raw`(?:[-\w$.]+|"[^"]*")`;
const patterns = {
  comment: ";.*",
  label: String.raw`(?<=^[-+~<> ]{0,2})${name}:(?=\s|$)`,
  string: `c?"[^"]*"?`,
  local: `%${name}`,
  global: `[@$]${name}`,
  metadata: String.raw`[!#][-\w$.]*`,
  literal: String.raw`-?\b\d[\w.+]*|\b(?:true|false|null|none|undef|poison|zeroinitializer)\b`,
  type: String.raw`\b(?:i\d+|ptr|void|half|b?float|double|fp128|x86_\w+|label|token|metadata)\b`,
  // Known by its place, so that next year's instructions are coloured too.
  opcode: String.raw`(?<=^[-+~<> \t]{0,12}(?:%${name} = )?(?:(?:must|no)?tail )?)[a-z_]\w*`,
  keyword: String.raw`[a-zA-Z_][\w.]*`,
};
const token = new RegExp(
  Object.values(patterns)
    .map((pattern) => `(${pattern})`)
    .join("|"),
  "g",
);
const marks = Object.keys(patterns).map((kind) => Decoration.mark({ class: `token-${kind}` }));
/** A table of data can fill a line of megabytes. */
const longestColoured = 2000;

export const highlighting = decorateVisibleLines((line, builder) => {
  const text = line.text.slice(0, longestColoured);
  for (const match of text.matchAll(token)) {
    const mark = marks[match.indexOf(match[0], 1) - 1];
    const from = line.from + match.index;
    if (mark) builder.add(from, from + match[0].length, mark);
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
