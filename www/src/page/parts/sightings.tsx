// The steps at which a line with some text comes or goes.

import { chosenRange, functionName } from "../model/controller";
import { mostSightings, showSighting, sightings } from "../model/step-search";

export function Sightings() {
  const { text = "", list = [] } = sightings.value ?? {};
  const range = chosenRange.value;
  if (list.length === 0) return null;
  return (
    <section class="sightings" aria-label="Where it comes and goes">
      <h3>
        Where <code>{text}</code> comes and goes
      </h3>
      <ol>
        {list.map((found) => {
          const { step, pass, title, came, went, uncertain } = found;
          const isShown =
            found.function === functionName.value && range?.from === step && range.to === step + 1;
          return (
            <li>
              <button aria-pressed={isShown} onClick={() => showSighting(found, text)}>
                <span>
                  <span class="step-number">{step + 1}</span>
                  <code class="clipped">{pass}</code>
                  {uncertain && <span class="badge warning">uncertain</span>}
                  <code class="quiet clipped">@{title}</code>
                </span>
                {went && <Lines sign="−" kind="removed" lines={went} />}
                {came && <Lines sign="+" kind="added" lines={came} />}
              </button>
            </li>
          );
        })}
      </ol>
      {list.length === mostSightings && <p class="quiet">These are the first {mostSightings}.</p>}
    </section>
  );
}

function Lines({
  sign,
  kind,
  lines: [first, count],
}: {
  sign: string;
  kind: string;
  lines: [string, number];
}) {
  return (
    <small class={`clipped ${kind}`} title={first}>
      {sign}
      {count > 1 && count} {first}
    </small>
  );
}
