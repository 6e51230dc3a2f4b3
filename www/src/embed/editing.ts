// The editor of an embedded view. It is fetched when a reader first asks to edit.

import { Editor } from "../editor/editor";
import rules from "../styles/editor.css?inline";

const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync(rules);

export function mountEditor(
  parent: HTMLElement,
  text: string,
  onEdit: (text: string) => void,
): Editor {
  const root = parent.getRootNode() as ShadowRoot;
  const editor: Editor = new Editor(
    text,
    { change: () => onEdit(editor.text()), point: () => undefined },
    root,
  );
  root.adoptedStyleSheets.push(styleSheet);
  parent.append(editor.element);
  return editor;
}
