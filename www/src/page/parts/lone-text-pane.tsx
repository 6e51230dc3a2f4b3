// In place of the pipeline, for a text in a language that has no passes here.

import { Info } from "lucide-preact";
import { replaceSide } from "../model/compare";
import { chooseMode, compared, onlyDrawn, source, title } from "../model/controller";

export function LoneTextPane() {
  const compare = () => {
    chooseMode("compare");
    replaceSide(compared.value[0] ? 1 : 0, title.value || "the text", source.value?.text ?? "");
  };
  return (
    <section class="pair-pane" aria-label="Language">
      <Info />
      <p>Our passes do not run on {onlyDrawn.value}.</p>
      <button class="button outlined" title="With another version" onClick={compare}>
        Compare it
      </button>
    </section>
  );
}
