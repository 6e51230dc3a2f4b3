// embed.html: one view that fills a frame. It shows the link in its fragment, and takes the
// element's attributes from its query.

import { isLink } from "../sharing/link";
import { fromLink } from "../sharing/work";
import { PasslensView } from "./element";

customElements.define("passlens-view", PasslensView);

try {
  const query = new URLSearchParams(location.search);
  const work = isLink(location.hash) ? await fromLink(location.hash) : undefined;
  if (!work && !query.has("src")) {
    throw new Error("This frame has no IR. Take its address from Share in Passlens, or add ?src=.");
  }
  const view = new PasslensView(work);
  view.setAttribute("height", "100vh");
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
