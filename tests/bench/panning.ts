// The main thread's tasks while a large picture is panned and zoomed.

import type { Page } from "@playwright/test";
import { rounded } from "./figures";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args?: { name?: string };
}

/** By the clock, in milliseconds. */
export async function longestTaskOfPanning(page: Page): Promise<number> {
  const browser = page.context().browser();
  if (!browser) throw new Error("The page has no browser.");
  const categories = ["toplevel", "disabled-by-default-devtools.timeline"];
  await browser.startTracing(page, { categories });
  await roam(page);
  const trace = (await browser.stopTracing()).toString();
  const { traceEvents } = JSON.parse(trace) as { traceEvents: TraceEvent[] };
  const threads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) =>
      name === "RunTask" && threads.some((main) => main.pid === pid && main.tid === tid),
  );
  if (tasks.length === 0) throw new Error("The trace has no tasks.");
  return rounded(tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur / 1000), 0));
}

/** Drags the minimap, and drags and scrolls at each scale from 100% out to 2% and back. */
async function roam(page: Page): Promise<void> {
  const { mouse, keyboard } = page;
  const sweepMinimap = async (from: number, to: number) => {
    const map = await page.locator(".minimap").boundingBox();
    if (!map) throw new Error("the picture is too small to have a minimap");
    await mouse.move(map.x + map.width / 2, map.y + map.height * from);
    await mouse.down();
    await mouse.move(map.x + map.width / 2, map.y + map.height * to, { steps: 20 });
    await mouse.up();
  };
  await sweepMinimap(0.9, 0.1);
  for (const direction of [...Array<number>(8).fill(1), ...Array<number>(8).fill(-1)]) {
    await mouse.move(900, 600);
    await mouse.down();
    await mouse.move(900 - 150 * direction, 600 - 250 * direction, { steps: 6 });
    await mouse.up();
    for (let turn = 0; turn < 3; turn++) await mouse.wheel(0, 120 * direction);
    await keyboard.down("Control");
    for (let turn = 0; turn < 2; turn++) await mouse.wheel(0, 100 * direction);
    await keyboard.up("Control");
  }
  await sweepMinimap(0.1, 0.9);
}
