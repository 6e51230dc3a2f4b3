import { declarations, diamonds, expect, folding, test } from "./playground";

test("before and after share their coordinates", async ({ app }) => {
  await app.view("Before");
  await expect(app.picture.locator("svg[data-view=before]")).toBeVisible();
  await expect(app.line("call void @print")).toBeVisible();
  const before = await app.corner("done");
  await app.view("After");
  await expect(app.picture.locator("svg[data-view=after]")).toBeVisible();
  await expect(app.line("call void @print")).toHaveCount(0);
  expect(await app.corner("done")).toEqual(before);
});

test("the place in the picture survives a toggle and a look at the text", async ({ app }) => {
  await app.button("Zoom in").click();
  await app.picture.press("ArrowLeft");
  const corner = await app.corner("body");
  await app.pass("dce").uncheck();
  await expect(app.line("= mul")).toHaveAttribute("data-status", "same");
  await app.view("Text");
  await app.view("Diff");
  await app.settled();
  expect(await app.corner("body")).toEqual(corner);
});

test("side by side, the panes pan and zoom together", async ({ app, page }) => {
  await app.view("Side by side");
  await expect(app.block("loop")).toHaveCount(2);
  const [left, right] = [await app.corner("loop", 0), await app.corner("loop", 1)];
  await page.mouse.move(1300, 700);
  await page.mouse.down();
  await page.mouse.move(1270, 750);
  await page.mouse.up();
  expect(await app.corner("loop", 0)).toEqual({ x: left.x - 30, y: left.y + 50 });
  expect(await app.corner("loop", 1)).toEqual({ x: right.x - 30, y: right.y + 50 });

  const width = async (pane: number) => (await app.block("loop").nth(pane).boundingBox())?.width;
  const first = await width(0);
  await app.button("Zoom in").click();
  expect(await width(0)).toBeCloseTo(Number(first) * 1.4, 0);
  expect(await width(1)).toBeCloseTo(Number(first) * 1.4, 0);
});

test("the text diff and the resulting IR can be read and copied", async ({ app, page }) => {
  await app.view("Text");
  await expect(page.locator(".line-removed", { hasText: "alloca" })).toBeVisible();
  await expect(page.locator(".line-added .token-changed")).toHaveText(["%body", "%body"]);
  await app.view("IR");
  const result = page.getByRole("textbox", { name: "Resulting IR" });
  await expect(result).toContainText("define i32 @sum");
  await expect(result).not.toContainText("alloca");
  await app.button("Whole module").click();
  await expect(result).toContainText("declare void @print");
  await app.button("Copy").click();
  await expect(app.button("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    "declare void @print",
  );
});

test("thousands of functions are searched, with the changed ones marked", async ({ app, page }) => {
  const idle = Array.from({ length: 3000 }, (_, at) => `define void @idle${at}() {\nret void\n}\n`);
  await app.open("many.ll", Buffer.from(idle.join("") + folding("busy")));
  await expect(app.button("Function")).toContainText("@busy");
  await app.button("Function").click();
  await expect(page.getByText("1 of 3,001 functions changed")).toBeVisible();
  const options = page.getByRole("listbox").getByRole("option");
  await expect(options.first().getByRole("img", { name: "changed", exact: true })).toBeVisible();
  expect(await options.count()).toBeLessThan(60);
  await page.keyboard.press("Escape");
  await app.pick("Function", "idle2999");
  await expect(app.picture).toHaveAccessibleName("Graph of idle2999. Nothing changed.");
  await expect(app.editor.getByText("@idle2999")).toBeInViewport();
});

test("a screen reader hears a Rust function by its path", async ({ app }) => {
  await app.open("rust.ll", Buffer.from(folding("_ZN5words5count17h0123456789abcdefE")));
  await expect(app.picture).toHaveAccessibleName(/^Graph of words::count\. /);
});

test("a large function opens on its first change, with text only in view", async ({ app }) => {
  await app.open("large.ll", Buffer.from(diamonds("large", 900, [400, 800]) + declarations));
  await expect(app.block("side400")).toBeInViewport();
  await app.button("Fold").click();
  await expect(app.picture.locator("g[data-block]")).toHaveCount(1801);
  await expect(app.block("side400")).toBeInViewport();
  await expect(app.block("side400")).toContainText("@use(i32 -400)");
  expect(await app.picture.locator(".lines:not(:empty)").count()).toBeLessThan(200);

  await app.button("Previous change").click();
  await expect(app.block("side800")).toBeInViewport();
  await expect(app.block("side800")).toContainText("@use(i32 -800)");

  await app.button("Fit").click();
  // Even its map is too large for names.
  await expect(app.picture.locator("svg:has(.map)")).toHaveClass(/far/);
  await expect(app.picture.locator("g[data-block]:visible")).toHaveCount(0);
  await expect(app.picture.locator(".silhouette")).toBeInViewport({ ratio: 0.99 });

  await app.picture.click();
  await expect(app.picture.locator(".summary", { hasText: "use" }).first()).toBeVisible();
  await app.button("Zoom in").click();
  await expect(app.line("@use(i32").first()).toBeVisible();
});

test("the theme follows the system until it is switched", async ({ app, page }) => {
  const svg = app.picture.locator("svg");
  await expect(svg).toHaveAttribute("data-theme", "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(svg).toHaveAttribute("data-theme", "dark");
  await app.button("Switch to light").click();
  await page.reload();
  await expect(svg).toHaveAttribute("data-theme", "light");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("the panes resize and fold", async ({ app, page }) => {
  const width = async () => (await app.picture.boundingBox())?.width ?? NaN;
  const first = await width();
  await page.getByRole("separator", { name: "Sidebar width" }).press("ArrowRight");
  await expect.poll(width).toBe(first - 24);
  await app.button("Input").click();
  await expect(app.editor).toBeHidden();
  await app.button("Hide the sidebar").click();
  await expect.poll(width).toBe(1440);
});

test("on a phone the panes stack, and nothing sticks out", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  await expect(app.block("loop")).toBeInViewport();
  const tops = [];
  for (const part of [app.picture, app.pass("dce"), app.editor]) {
    tops.push((await part.boundingBox())?.y ?? NaN);
  }
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(await page.evaluate(() => scrollY)).toBe(0);
  const top = async (name: string) => (await app.button(name).boundingBox())?.y;
  expect(await top("Help")).toBe(await top("Open"));

  await app.view("Side by side");
  await expect(app.block("entry")).toHaveCount(2);
  const [before, after] = [await app.corner("entry", 0), await app.corner("entry", 1)];
  expect([after.x - before.x, after.y > before.y]).toEqual([0, true]);
});

test("side by side opens on a block that both panes have", async ({ app, page }) => {
  const calls = Array.from({ length: 60 }, (_, at) => `call void @g(i32 ${at})\n`);
  await page.setViewportSize({ width: 390, height: 844 });
  await app.paste(`declare void @g(i32)
    define i32 @f(i32 %x, i1 %c) {
    entry:\n${calls.join("")}br i1 %c, label %left, label %right
    gone:\n${calls.join("")}ret i32 0
    left:\n%unused = add i32 %x, 1\ncall void @g(i32 %x)\nunreachable
    right:\nret i32 %x\n}`);
  await expect(app.block("gone")).toHaveAttribute("data-status", "removed");
  await app.view("Side by side");
  await app.picture.scrollIntoViewIfNeeded();
  for (const pane of [0, 1]) await expect(app.block("left").nth(pane)).toBeInViewport();
});
