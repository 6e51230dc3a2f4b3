// The size of the function on screen over the steps of a log.

import { resource } from "../../controller/resource";
import type { LogRow } from "../../engine/protocol";
import { chooseRow, chosenRange, engines, functionName, logRows } from "../model/controller";
import { plural } from "../widgets/small";

/** The number of lines at the start, and after each of the rows. */
const sizes = resource(async (signal) => {
  const [name, rows] = [functionName.peek(), logRows.value];
  if (name === undefined || !rows) return undefined;
  await engines.log.idle();
  const pairs = await engines.log.call("sizes", [name], signal);
  let [next, size] = [0, 0];
  const at = (position: number) => {
    for (; (pairs[next] ?? Infinity) <= position; next += 2) size = pairs[next + 1] ?? 0;
    return size;
  };
  return { rows, lines: [at(0), ...rows.map(({ step }) => at(step + 1))] };
});

export function SizeChart({ rows }: { rows: LogRow[] }) {
  const lines = sizes.value?.rows === rows ? sizes.value.lines : [];
  const [most, range] = [lines.reduce((a, b) => Math.max(a, b), 1), chosenRange.value];
  // Row `index` is the rise or fall at x = index + 1.
  const outline =
    `M0 ${most - (lines[0] ?? 0)}` + lines.map((size, x) => `V${most - size}H${x + 1}`).join("");
  const chosen = rows.flatMap(({ step }, index) =>
    range && range.from <= step && step < range.to ? [index + 1] : [],
  );
  const words = `${lines.find(Boolean) ?? 0} → ${plural(lines.at(-1) ?? 0, "line")}`;
  const chooseNearest = ({ clientX, currentTarget }: MouseEvent & { currentTarget: Element }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const x = ((clientX - left) / width) * lines.length;
    const changes = rows.flatMap(({ changed, step }, index) =>
      changed ? [{ step, distance: Math.abs(index + 1 - x) }] : [],
    );
    const [nearest] = changes.sort((a, b) => a.distance - b.distance);
    if (nearest) chooseRow(nearest.step);
  };
  return (
    <div class="size-chart">
      {lines.length > 0 && (
        <>
          <svg
            role="img"
            aria-label={`Size over the steps: ${words}, and ${most} at most`}
            viewBox={`0 0 ${lines.length} ${most}`}
            preserveAspectRatio="none"
            onClick={chooseNearest}
          >
            <path class="area" d={`${outline}V${most}H0Z`} />
            <path class="outline" d={outline} />
            {chosen.length > 0 && (
              <path class="chosen" d={`M${chosen[0]} 0V${most}H${chosen.at(-1)}V0Z`} />
            )}
          </svg>
          <small class="quiet">{words}</small>
        </>
      )}
    </div>
  );
}
