// embed.html: one view that fills a frame. It shows the link in its fragment, and takes the
// element's attributes from its query.

import { fromFragment, isLink } from "../sharing/link";
import { PasslensView } from "./element";

customElements.define("passlens-view", PasslensView);
const view = new PasslensView();
view.setAttribute("height", "100vh");

try {
  const query = new URLSearchParams(location.search);
  if (isLink(location.hash)) {
    const state = await fromFragment(location.hash);
    const [text, compare] = state.mode === "compare" ? state.compared : [state.text];
    Object.assign(view, { text, compare, function: state.function });
    view.setAttribute("passes", state.passes);
    view.setAttribute("unticked", state.unticked.join(" "));
    view.setAttribute("view", state.view);
    if (state.fold !== undefined) view.setAttribute("fold", state.fold ? "on" : "off");
  } else if (!query.has("src")) {
    throw new Error("This frame has no IR. Take its address from Share in Passlens, or add ?src=.");
  }
  for (const [name, value] of query) {
    if (PasslensView.observedAttributes.includes(name)) view.setAttribute(name, value);
  }
  document.body.replaceChildren(view);
} catch (error) {
  const message = document.createElement("p");
  message.role = "alert";
  message.textContent = (error as Error).message;
  document.body.replaceChildren(message);
}
addEventListener("hashchange", () => location.reload());
