import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { launch } from "puppeteer-core";
import { findFirefox } from "../../www/tools/system";
import { embedding, test as hosts, site, view } from "./hosts";
import { declarations, diamonds, expect, test } from "./playground";

async function seriousFaults(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe-core finds no serious fault in the ${colorScheme} page`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await app.row("sccp").click();
    await app.line("br i1").first().click();
    for (const tab of ["Diff", "Text", "IR", "Calls", "Trace"]) {
      await app.view(tab);
      await app.settled();
      expect.soft(await seriousFaults(page), tab).toEqual([]);
    }
    for (const menu of [
      "Examples",
      "Function",
      "Presets",
      "Run options",
      "Share",
      "Export",
      "Help",
    ]) {
      await app.button(menu).click();
      expect.soft(await seriousFaults(page), menu).toEqual([]);
      await page.keyboard.press("Escape");
    }
    await app.view("Diff");
    await app.open("large.ll", Buffer.from(diamonds("large", 60, [20]) + declarations));
    await expect(app.picture.locator(".fold")).toHaveCount(2);
    await app.picture.press("/");
    await page.keyboard.type("side20");
    await expect(app.picture.locator(".current")).toBeVisible();
    expect(await seriousFaults(page), "folds and search").toEqual([]);
  });

  hosts(
    `axe-core finds no serious fault in a ${colorScheme} embed`,
    async ({ page, folder, host }) => {
      await page.goto(
        await host(folder({ "index.html": embedding(view(`editable theme="${colorScheme}"`)) })),
      );
      await page.getByRole("button", { name: "Edit" }).click();
      await expect(page.getByRole("textbox")).toBeVisible();
      expect(await seriousFaults(page)).toEqual([]);
    },
  );
}

test("a screen reader gets the diff in words", async ({ app, page }) => {
  await app.row("dce").click();
  await expect(
    page.getByRole("group", {
      name: /^Graph of \w+\. Blocks changed: .*Instructions: \d+ removed\.$/,
    }),
  ).toBeVisible();
});

test("blocks and instructions are chosen by keyboard", async ({ app, page }) => {
  await app.picture.focus();
  await page.keyboard.press("j");
  await expect(app.block("entry")).toHaveClass(/selected/);
  await page.keyboard.press("j");
  await expect(app.block("entry").locator(".line").first()).toHaveClass(/selected/);
  await expect(page.locator(".line-linked")).toBeVisible();
  await page.keyboard.press("k");
  await expect(app.block("entry")).toHaveClass(/selected/);
});

/** Each finger goes from its point to its other one. */
async function swipe(page: Page, from: number[][], to: number[][]) {
  const input = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", points: number[][]) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y]) => ({ x, y })),
    });
  await touch("touchStart", from);
  await touch("touchMove", to);
  await touch("touchEnd", []);
}

test.describe(() => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("on a phone, one finger pans and two zoom", async ({ app, page }) => {
    const top = (await app.picture.boundingBox())?.y ?? NaN;
    const start = await app.corner("entry");
    await swipe(page, [[200, top + 100]], [[240, top + 130]]);
    await expect.poll(() => app.corner("entry")).toEqual({ x: start.x + 40, y: start.y + 30 });
    const width = async () =>
      (await app.block("entry").locator(".frame").boundingBox())?.width ?? NaN;
    const narrow = await width();
    await swipe(
      page,
      [
        [150, top + 100],
        [250, top + 100],
      ],
      [
        [125, top + 100],
        [275, top + 100],
      ],
    );
    await expect.poll(async () => (await width()) / narrow).toBeCloseTo(1.5, 1);
  });

  test("the picture stays in sight over the passes, and leaves for the editor", async ({
    app,
    page,
  }) => {
    // A swipe pans to the picture's end, and scrolls the page from there.
    for (let round = 0; round < 3; round++) await swipe(page, [[200, 560]], [[200, 300]]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);

    await app.typePipeline("mem2reg,sccp,simplifycfg,dce,dse,gvn,licm,sroa,adce");
    await app.pass("adce").uncheck();
    await expect(app.picture).toBeInViewport({ ratio: 0.9 });
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await expect(app.picture).not.toBeInViewport({ ratio: 0.7 });
  });

  hosts("a finger pans an embed sideways", async ({ page, folder, host }) => {
    await page.goto(await host(folder({ "index.html": embedding(view('passes="dce"')) })));
    const block = page.locator('g[data-block="entry"]');
    await expect(page.getByRole("group", { name: "Verdict" })).toContainText("Proved");
    const { x = NaN, y = NaN } = (await block.boundingBox()) ?? {};
    await swipe(page, [[200, y + 10]], [[140, y + 10]]);
    await expect.poll(async () => (await block.boundingBox())?.x).toBeCloseTo(x - 60, 0);
  });
});

// Playwright drives only its own build of Firefox, and Puppeteer drives any.
hosts("the page and the embed work in Firefox", async ({ folder, host }) => {
  const browser = await launch({ browser: "firefox", executablePath: findFirefox() });
  try {
    const [page, removed] = [await browser.newPage(), 'g[data-block][data-status="removed"]'];
    await page.goto(site());
    await page.waitForSelector(removed);
    for (const pass of ["sccp", "simplifycfg"]) await page.click(`input[aria-label="${pass}"]`);
    await page.waitForSelector(removed, { hidden: true });
    await page.goto(await host(folder({ "index.html": embedding(view('passes="simplifycfg"')) })));
    // Puppeteer's own waiting misses what happens within a shadow root.
    const shown = () =>
      page.$eval("passlens-view", (view) => view.shadowRoot?.querySelector("svg")?.textContent);
    await expect.poll(shown).toContain("merged into %entry");
  } finally {
    await browser.close();
  }
});
