// passlens.js: defines <passlens-view>, and fetches the rest only when one comes near the viewport.

import { PasslensView } from "./element";

/** A first line such as `; passlens passes=mem2reg,sccp view=split`, or `; passlens after`. */
const mark = /^\s*; passlens(?=\s)([^\n]*)\n/;
const attribute = /([a-z-]+)(?:=(?:"([^"]*)"|(\S+)))?/g;

export function upgrade(root: ParentNode = document): void {
  let latest: HTMLElementTagNameMap["passlens-view"] | undefined;
  for (const block of root.querySelectorAll("pre")) {
    const text = (block.querySelector("code") ?? block).textContent;
    const marked = mark.exec(text);
    if (!marked || block.closest("passlens-view")) continue;
    if (marked[1]?.trim() === "after" && latest) {
      latest.compare = text.slice(marked[0].length);
      latest.append(block);
      latest = undefined;
      continue;
    }
    const view = (latest = document.createElement("passlens-view"));
    for (const [, name = "", quoted, bare] of (marked[1] ?? "").matchAll(attribute)) {
      // Whoever may write a code block must not gain `onclick` by it.
      if (PasslensView.observedAttributes.includes(name))
        view.setAttribute(name, quoted ?? bare ?? "");
    }
    view.text = text.slice(marked[0].length);
    block.replaceWith(view);
    view.append(block);
  }
}

if (!customElements.get("passlens-view")) customElements.define("passlens-view", PasslensView);
if (document.readyState !== "loading") upgrade();
else addEventListener("DOMContentLoaded", () => upgrade());
