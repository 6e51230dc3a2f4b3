// Folds, the minimap, search and motion.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { embedding, test as hosts, view } from "./hosts";
import { declarations, diamonds, expect, test } from "./playground";
import type { Playground } from "./playground";

const large = diamonds("large", 100, [40, 46]) + declarations;
const blocks = (page: Page) => page.locator("g[data-block]");
const fold = (page: Page, what: string) =>
  page.getByRole("button", { name: `Unfold ${what}`, exact: true });

async function openLarge(app: Playground) {
  await app.open("large.ll", Buffer.from(large));
  await expect(app.block("side40")).toBeInViewport();
  await app.settled();
}

test("a large function is folded, and a click opens one fold in place", async ({ app, page }) => {
  await expect(app.button("Fold")).toHaveAttribute("aria-pressed", "false");
  await openLarge(app);
  await expect(app.button("Fold")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".legend")).toContainText("201 → 197 blocks");
  await expect(app.picture.locator(".block.fold")).toHaveCount(3);
  const count = await blocks(page).count();
  for (let press = 0; press < 4; press++) await app.picture.press("ArrowDown");
  await expect(fold(page, "5 unchanged blocks")).toContainText("side42 … side44");
  const top = await fold(page, "5 unchanged blocks").boundingBox();
  await fold(page, "5 unchanged blocks").click();
  await expect(blocks(page)).toHaveCount(count + 5);
  await expect(app.picture.locator(".block.fold")).toHaveCount(2);
  expect((await app.corner("side42")).y).toBe(Math.round(top?.y ?? NaN));

  await page.keyboard.press("f");
  await expect(blocks(page)).toHaveCount(201);
  await app.button("Fold").click();
  await expect(blocks(page)).toHaveCount(count);

  const download = page.waitForEvent("download");
  await app.button("Export").click();
  await page.getByRole("button", { name: /^SVG/ }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("5 unchanged blocks");
});

test("a run of lines folds, and opens by keyboard", async ({ app, page }) => {
  const calls = Array.from({ length: 500 }, (_, at) => `call void @use(i32 ${at})\n`).join("");
  await app.paste(`define void @f() {\n%dead = add i8 1, 2\n${calls}ret void\n}\n${declarations}`);
  await expect(fold(page, "495 unchanged lines")).toBeVisible();
  await expect(app.line("@use(i32 3)")).toHaveCount(0);
  await app.picture.focus();
  await page.keyboard.press("Tab");
  await expect(fold(page, "495 unchanged lines")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.line("@use(i32 3)")).toBeInViewport();
  await expect(app.picture).toBeFocused();
});

test("what is selected comes out of its fold, and stays out", async ({ app }) => {
  await openLarge(app);
  await expect(app.block("side2")).toHaveCount(0);
  await app.editor.getByText("-2", { exact: true }).click();
  await expect(app.line("@use(i32 -2)")).toHaveClass(/selected/);
  await expect(app.block("side2")).toBeInViewport();
  await expect(app.block("side20")).toHaveCount(0);
  const corner = await app.corner("side2");
  await app.row("sccp").click();
  await expect(app.block("side40")).toHaveAttribute("data-status", "removed");
  await app.settled();
  expect(await app.corner("side2")).toEqual(corner);
});

test("overlays and a run's path reach the blocks beside folds", async ({ app, page }) => {
  await openLarge(app);
  await app.button("Run").click();
  await expect(app.picture.locator(".tag text", { hasText: "1×" }).first()).toBeVisible();
  await page.getByRole("combobox", { name: "Overlay" }).selectOption("Dominator tree");
  await expect(app.picture.locator(".links")).toHaveAttribute("d", /^M/);
});

test("search steps through labels and lines, folded or not", async ({ app, page }) => {
  await openLarge(app);
  await app.picture.press("/");
  await page.keyboard.type("SIDE77");
  const [matches, current] = [
    page.getByRole("search").getByRole("status"),
    page.locator(".current"),
  ];
  await expect(matches).toHaveText("1 of 2");
  await expect(current).toContainText("br i1 %c, label %side77");
  await expect(current).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect(matches).toHaveText("2 of 2");
  await expect(current).toHaveAttribute("data-block", "side77");
  await expect(current).toBeInViewport();
  await expect(app.block("side7")).toHaveCount(0);
  await page.keyboard.press("Shift+Enter");
  await expect(matches).toHaveText("1 of 2");
  await page.keyboard.type("x");
  await expect(matches).toHaveText("No match");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("search")).toHaveCount(0);
  await expect(app.picture).toBeFocused();
  await app.button("Help").click();
  await expect(page.getByRole("definition").getByText("Search the graph")).toBeVisible();
});

test("the minimap shows the changes and the view, and moves the view", async ({ app, page }) => {
  const minimap = page.locator(".minimap");
  await expect(minimap).toBeHidden();
  await openLarge(app);
  await app.button("Fold").click();
  await expect(blocks(page)).toHaveCount(201);
  // The heights, as shares of the whole, of the pixels in the colour of what was removed.
  const removed = () =>
    minimap.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const pixels = Array.from({ length: width * height }, (_, at) => at);
      const red = pixels.filter((at) => data[4 * at] - data[4 * at + 2] > 100);
      return red.map((at) => at / width / height);
    });
  await expect.poll(async () => Math.min(...(await removed()))).toBeCloseTo(0.4, 1);
  expect(Math.max(...(await removed()))).toBeCloseTo(0.45, 1);

  const map = await minimap.locator("canvas").boundingBox();
  if (!map) throw new Error("there is no minimap");
  const middle = async () => {
    const frame = await minimap.locator("div").boundingBox();
    return frame ? (frame.y + frame.height / 2 - map.y) / map.height : NaN;
  };
  expect(await middle()).toBeCloseTo(0.4, 1);
  await page.mouse.move(map.x + map.width / 2, map.y + map.height * 0.8);
  await page.mouse.down();
  await expect(app.block("top80")).toBeInViewport();
  expect(await middle()).toBeCloseTo(0.8, 1);
  await page.mouse.move(map.x + map.width / 2, map.y - 50);
  await page.mouse.up();
  await expect(app.block("top0")).toBeInViewport();
});

test("a long dashed edge is drawn only near the view", async ({ app }) => {
  const skip = "{\nstart:\n  br i1 false, label %top300, label %top0\n";
  await app.open(
    "long.ll",
    Buffer.from(diamonds("f", 300, []).replace("{\n", skip) + declarations),
  );
  await expect(app.block("start")).toBeInViewport();
  await app.button("Fold").click();
  await expect(app.block("top150")).toHaveCount(1);
  const wires = app.picture.locator('.edge[data-status="removed"] .wire');
  const longest = () =>
    wires.evaluateAll((all: SVGPathElement[]) =>
      Math.max(...all.map((wire) => wire.getTotalLength())),
    );
  expect(await longest()).toBeGreaterThan(600);
  expect(await longest()).toBeLessThan(5000);
  await app.picture.press("/");
  await app.page.keyboard.type("top150:");
  await expect(app.block("top150")).toBeInViewport();
  expect(await longest()).toBeGreaterThan(600);
  expect(await longest()).toBeLessThan(5000);
});

test("the cases of a wide switch wrap into rows", async ({ app, page }) => {
  const each = (text: (at: number) => string) =>
    Array.from({ length: 120 }, (_, at) => text(at)).join("\n");
  await app.paste(
    `define void @f(i32 %x) {\nstart:\nswitch i32 %x, label %end [
      ${each((at) => `i32 ${at}, label %case${at}`)} ]
      ${each((at) => `case${at}: call void @use(i32 ${at}) br label %end`)}
      end: ret void }\n${declarations}`,
  );
  await fold(page, "120 unchanged blocks").click();
  await expect(blocks(page)).toHaveCount(122);
  const corners = await page
    .locator("g[data-block^=case]")
    .evaluateAll((all: SVGGElement[]) =>
      all.map((block) => block.transform.baseVal[0].matrix).map(({ e, f }) => ({ x: e, y: f })),
    );
  expect(new Set(corners.map(({ y }) => y)).size).toBeGreaterThan(4);
  expect(Math.max(...corners.map(({ x }) => x))).toBeLessThan(6000);
});

test("blocks slide from step to step, unless reduced motion is asked for", async ({
  app,
  page,
}) => {
  // Animations are soon over, so each is noted as it starts.
  const slid: string[] = [];
  await page.exposeFunction("note", (name: string) => slid.push(name));
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (frames, options) {
      if (frames && "transform" in frames)
        Reflect.get(window, "note")(this.getAttribute("data-block"));
      return animate.call(this, frames, options);
    };
  });
  await app.row("dce").click();
  await expect(app.picture).toHaveAccessibleName(/Instructions: \d+ removed\.$/);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  expect(slid).toEqual([]);
  await app.row("mem2reg").click();
  await expect.poll(() => slid).toContain("done");
});

hosts("the embed folds, unfolds and has a minimap", async ({ page, folder, host }) => {
  await page.goto(
    await host(folder({ "index.html": embedding(view('passes="simplifycfg"', large)) })),
  );
  await expect(page.locator(".block.fold")).toHaveCount(3);
  await page.locator(".viewport").press("ArrowUp");
  await page.getByRole("button", { name: /^Unfold 7\d / }).press("Enter");
  await expect(page.locator('g[data-block="top0"]')).toBeInViewport();
  await expect(page.locator(".block.fold")).toHaveCount(2);
  await expect(page.locator(".minimap")).toBeVisible();
  await page.getByRole("button", { name: "Fold", exact: true }).click();
  await expect(blocks(page)).toHaveCount(201);
});
