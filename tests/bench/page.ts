// What a user waits for in Chromium: from an input event to the frame that shows its result.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import type { Page } from "@playwright/test";
import { serve } from "../../www/api/server";
import { findBrowser } from "../../www/tools/system";
import { Playground } from "../browser/playground";
import { repeated, rounded } from "./figures";
import { byPeer } from "./layout";
import type { Subject } from "./layout";
import { longestTaskOfPanning } from "./panning";
import { scalarForOpt } from "./pipeline";

const patience = 600_000;
/** What is in few lines of a log, and what is in many. */
const searched = { llvm: ["memcpy", "phi"], mlir: ["linalg.fill", "arith.constant"] };

export async function measurePage(subject: Subject): Promise<void> {
  const { file, name } = subject;
  const toggle = await withPage(async (app) => {
    await app.open(path.basename(file), readFileSync(file));
    await quiet(app.page);
    await app.pick("Function", name);
    await quiet(app.page);
    return repeated(11, () => untilPainted(app.page, () => app.pass("simplifycfg").click()));
  });
  const extraction = ["-S", `--func=${name}`, file, "-o", "-"];
  const alone = execFileSync("llvm-extract-22", extraction, { maxBuffer: 2 ** 30 }).toString();
  const paste = await repeated(5, () =>
    withPage((app) => untilPainted(app.page, () => app.paste(alone))),
  );
  const longest = await withPage(async (app) => {
    await untilPainted(app.page, () => app.paste(alone));
    return longestTaskOfPanning(app.page);
  });
  const step = await timeOfStep(alone);
  const against = async (milliseconds: number, peer: string) => ({
    ms: rounded(milliseconds),
    peer,
    "of its layout": rounded(milliseconds / ((await byPeer(peer, subject))?.milliseconds ?? NaN)),
  });
  console.log(name);
  console.table({
    "toggle, whole module loaded": await against(toggle, "viz.js"),
    "paste, function alone": await against(paste, "dagre"),
    "next step of opt's log": await against(step, "viz.js"),
    "longest task of pan and zoom": { ms: longest },
  });
}

/** The median over the steps of the scalar pipeline that change the function. */
function timeOfStep(module: string): Promise<number> {
  const flags = [`-passes=${scalarForOpt}`, "-print-changed", "-disable-output"];
  const { stderr: log } = spawnSync("opt-22", flags, { input: module, maxBuffer: 2 ** 30 });
  return withPage(async (app) => {
    await untilPainted(app.page, () => app.open("a.log", log));
    const changes = log.toString().match(/IR Dump After \S+ on \S+ \*\*\*/g)?.length ?? 0;
    const next = () => app.button("Next pass").click();
    return repeated(changes - 1, () => untilPainted(app.page, next));
  });
}

export async function measureLog(file: string): Promise<void> {
  await withPage(async ({ page }) => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open", exact: true }).click();
    const milliseconds = await untilPainted(page, async () => (await chooser).setFiles(file));
    const megabytes = (bytes: number) => rounded(bytes / 1e6);
    const grown = (await peakBytes(page)) - (startBytes.get(page) ?? 0);
    const searches: Record<string, number> = {};
    const isMlir = await page.getByText("No verdicts for MLIR").isVisible();
    for (const text of searched[isMlir ? "mlir" : "llvm"])
      searches[`${text}, ms`] = rounded(await untilFound(page, text));
    console.table({
      [path.basename(file)]: {
        MB: megabytes(statSync(file).size),
        ms: rounded(milliseconds),
        "peak growth of the tab, MB": megabytes(grown),
        ...searches,
      },
    });
  });
}

let site: string | undefined;
const startBytes = new WeakMap<Page, number>();

/** In a new browser, so that nothing is warm beyond what the first example needed. */
export async function withPage<T>(use: (app: Playground) => Promise<T>): Promise<T> {
  site ??= await serve(0);
  const args = ["--disable-gpu", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: findBrowser(), args });
  try {
    const page = await browser.newPage({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(patience);
    // tsx names the functions that it compiles with this helper, also those sent to the page.
    await page.addInitScript("window.__name = (value) => value");
    await page.goto(site);
    const app = new Playground(page);
    await app.pipelineText.fill("mem2reg,sccp,simplifycfg,dce");
    await page.keyboard.press("Enter");
    await quiet(page);
    startBytes.set(page, await peakBytes(page));
    return await use(app);
  } finally {
    await browser.close();
  }
}

export async function quiet(page: Page): Promise<void> {
  await page.waitForTimeout(500);
  await page.getByRole("progressbar").first().waitFor({ state: "detached" });
  await page.waitForTimeout(1500);
}

/** Verdicts are worked out for seconds after a picture, and would slow down what is timed next. */
export async function untilIdle(page: Page): Promise<void> {
  const seconds = async () => (await renderers(page)).reduce((sum, it) => sum + it.cpuTime, 0);
  for (let before = -Infinity, now = await seconds(); now - before > 0.03;) {
    await page.waitForTimeout(300);
    [before, now] = [now, await seconds()];
  }
}

/** From the action's event until after the first frame with text in a new picture. */
export async function untilPainted(page: Page, act: () => Promise<void>): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const pictures = () => [...document.querySelectorAll(".viewport svg.passlens-graph")];
    const old = pictures();
    let start = NaN;
    for (const type of ["click", "paste", "change"]) {
      addEventListener(type, (event) => (start ||= event.timeStamp), { capture: true, once: true });
    }
    const painted = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!pictures().some((svg) => !old.includes(svg) && svg.querySelector(".line"))) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    return { painted };
  });
  await act();
  const milliseconds = await watch.evaluate(({ painted }) => painted);
  await quiet(page);
  return milliseconds;
}

/** From the input event until the steps are listed, with the page's pause for more keys. */
async function untilFound(page: Page, text: string): Promise<number> {
  const watch = await page.evaluateHandle((text) => {
    let start = NaN;
    addEventListener("input", (event) => (start = event.timeStamp), { capture: true, once: true });
    const listed = new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error(`No step is listed for "${text}".`)), 60_000);
      new MutationObserver((_, observer) => {
        if (document.querySelector(".sightings h3 code")?.textContent !== text) return;
        observer.disconnect();
        resolve(performance.now() - start);
      }).observe(document.body, { childList: true, characterData: true, subtree: true });
    });
    return { listed };
  }, text);
  await page.getByRole("searchbox", { name: "Search passes and code" }).fill(text);
  return watch.evaluate(({ listed }) => listed);
}

/** The most that the tab's process, which holds the worker too, has had resident. Linux only. */
async function peakBytes(page: Page): Promise<number> {
  const peak = (id: number) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"));
  return 1024 * (await renderers(page)).reduce((sum, { id }) => sum + Number(peak(id)?.[1]), 0);
}

async function renderers(page: Page) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  return processInfo.filter(({ type }) => type === "renderer");
}
