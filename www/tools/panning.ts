// Measures the main thread's tasks while a large picture is panned and zoomed, folded and not.
// After a build: npx tsx www/tools/panning.ts FILE PIPELINE

import { chromium } from "@playwright/test";
import type { Page } from "@playwright/test";
import { preview } from "vite";
import { site } from "./build";
import { findBrowser } from "./system";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds on the clock, and of the thread's own time. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

const [file, pipeline] = process.argv.slice(2);
if (file === undefined || pipeline === undefined) throw new Error("expected FILE and PIPELINE");

const server = await preview({ root: site, preview: { port: 0 } });
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  await page.locator("g[data-block]").first().waitFor();
  await page.getByRole("textbox", { name: "Pipeline text" }).fill(pipeline);
  await page.locator(".masthead input[type=file]").setInputFiles(file);
  await page.getByRole("button", { name: "Fold", pressed: true }).waitFor();
  for (const state of ["folded", "unfolded"]) {
    // The badges of the passes are worked out last.
    await page.waitForTimeout(8000);
    const nodes = await page.locator(".blocks > .block").count();
    const categories = ["toplevel", "disabled-by-default-devtools.timeline"];
    await browser.startTracing(page, { categories });
    await roam(page);
    report(`${state}, ${nodes} nodes`, await browser.stopTracing());
    await page.getByRole("button", { name: "Fold", exact: true }).click();
  }
} finally {
  await browser.close();
  await server.close();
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

function report(title: string, trace: Buffer): void {
  const { traceEvents } = JSON.parse(trace.toString()) as { traceEvents: TraceEvent[] };
  const threads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) =>
      name === "RunTask" && threads.some((main) => main.pid === pid && main.tid === tid),
  );
  if (tasks.length === 0) throw new Error("the trace has no tasks");
  const figures = (clock: "dur" | "tdur") => {
    const times = tasks.map((task) => (task[clock] ?? 0) / 1000).sort((a, b) => b - a);
    const long = times.filter((time) => time > 50).length;
    return `longest ${times[0]?.toFixed(0) ?? ""} ms, ${long} over 50 ms`;
  };
  console.log(
    `${title}, ${tasks.length} tasks. CPU: ${figures("tdur")}. Clock: ${figures("dur")}.`,
  );
}
