// For a text that holds @src and @tgt: whether the two are compared, or passes run on them.

import { GitCompare } from "lucide-preact";
import { runsOnPair } from "../model/controller";

export function PairPane() {
  const compares = !runsOnPair.value;
  return (
    <section class="pair-pane" aria-label="Rewrite">
      <GitCompare />
      <p>
        {compares ? "Comparing" : "The text has"} <code>@src</code> {compares ? "with" : "and"}{" "}
        <code>@tgt</code>
      </p>
      <button class="button outlined" onClick={() => (runsOnPair.value = compares)}>
        {compares ? "Run passes instead" : "Compare the two"}
      </button>
    </section>
  );
}
