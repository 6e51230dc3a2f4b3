// The card over the picture: the history of what is selected, or else the remarks of one pass.

import { batch, computed, signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { resource } from "../../controller/resource";
import type { Details, Remark } from "../../engine/protocol";
import { sideNames } from "../model/compare";
import {
  catalog,
  chooseRow,
  chosenRange,
  details,
  engine,
  mode,
  hasNoRun,
} from "../model/controller";
import { mounted, openFunction, pose, rows, selection, subject, tab } from "../model/controller";
import { against, viewport } from "../model/controller";
import { IconButton, plural } from "../widgets/small";

const mostListed = 200;
const remarksClosed = signal(false);

const remarks = resource(async (signal) => {
  if (!subject.value || !chosenRange.value || remarksClosed.value || mode.value !== "passes")
    return;
  const { name, range } = subject.value;
  if (range.to - range.from !== 1 || range.against) return;
  return { row: range.from, list: await engine().call("remarks", [name, range], signal) };
});

// Closing the card lasts while one steps from pass to pass.
chosenRange.subscribe((range) => {
  if (!range) remarksClosed.value = false;
});

/** Below this width of the picture, the card lies across the bottom and not in the top right corner. */
const leastWidthForCorner = 720;
const cardWidth = 300;

/** Whether the card's usual place has the line that it explains: the selection, or the change that is shown first. */
const isInTheWay = computed(() => {
  const scene = mounted.value?.scene;
  const found = selection.value && details.value;
  const place = found ? found.place : scene && viewport.featured;
  if (!place || pose.value.k <= 0) return false;
  const { clientWidth: width, clientHeight: height } = viewport.element;
  const boxes = viewport.boxesOf(place);
  if (width < leastWidthForCorner) return boxes.every(({ top }) => top > height / 2);
  return boxes.some(({ top, right }) => top <= height / 2 && right > width - cardWidth);
});

export function Inspector() {
  if (selection.value && details.value) return <History found={details.value} />;
  return remarks.value && tab.value !== "calls" ? <Remarks {...remarks.value} /> : null;
}

function History({ found }: { found: Details }) {
  const range = chosenRange.value;
  return (
    <Card label="History" title={found.title} onClose={() => (selection.value = undefined)}>
      {found.facts.map((fact) => (
        <p class="quiet">{fact}</p>
      ))}
      <ol class="history">
        {found.sources.map(
          (source, side) =>
            source && (
              <li>
                <div>
                  <b>{found.sources.length > 1 ? sideNames[side] : "In the input"}</b>, line{" "}
                  {source.line.toLocaleString("en")}
                </div>
              </li>
            ),
        )}
        {found.events.slice(0, mostListed).map(({ row, pass, what, why, anchor }) => (
          <li data-current={range && range.from <= row && row < range.to}>
            <button title={`Show what ${pass} did`} onClick={() => showEvent(row, anchor)}>
              <code>{pass}</code> {what}
              {why && <small>{why}</small>}
            </button>
          </li>
        ))}
      </ol>
      {found.function !== undefined && (
        <button class="button outlined" onClick={() => openFunction(found.function)}>
          Open its diff
        </button>
      )}
      {found.events.length === 0 &&
        mode.value !== "compare" &&
        !hasNoRun.value &&
        !against.value && <p class="quiet">No pass touched it.</p>}
    </Card>
  );
}

/** In a log, each step's picture has another anchor for what is selected. */
function showEvent(row: number, anchor: string | undefined): void {
  batch(() => {
    chooseRow(row);
    if (anchor) selection.value = { anchor, origin: "history" };
  });
}

function Remarks({ row, list }: { row: number; list: Remark[] }) {
  const { name, text } = rows.value?.[row] ?? {};
  const entry = catalog.value?.passes.find((pass) => pass.name === name);
  return (
    <Card label="Remarks" title={text ?? ""} onClose={() => (remarksClosed.value = true)}>
      <p class="quiet">{entry?.description}</p>
      {entry?.skipReason && <p class="skip-reason">Skipped, as {entry.skipReason}.</p>}
      <ul class="remarks">
        {list.slice(0, mostListed).map(({ kind, message, anchor }) => (
          <li class={kind}>
            <button
              disabled={!anchor}
              onClick={() => (selection.value = anchor ? { anchor, origin: "list" } : undefined)}
            >
              {message}
            </button>
          </li>
        ))}
      </ul>
      {list.length > mostListed && (
        <p class="quiet">And {plural(list.length - mostListed, "more remark")}.</p>
      )}
    </Card>
  );
}

interface CardProps {
  label: string;
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

function Card({ label, title, onClose, children }: CardProps) {
  return (
    <aside class="inspector" aria-label={label} data-aside={isInTheWay.value}>
      <header>
        <code>{title}</code>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div>{children}</div>
    </aside>
  );
}
