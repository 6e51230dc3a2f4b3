// The map of a large function, its first view, and folds of lines with one fate.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { embedding, test as hosts, view } from "./hosts";
import { declarations, expect, test } from "./playground";
import type { Playground } from "./playground";

/** Loops of three blocks in a row. Each block has a dead line, and `body60` has several kinds. */
function loops(count: number) {
  const slots = Array.from({ length: 40 }, (_, at) => `  %slot${at} = alloca i8\n`).join("");
  const parts = Array.from({ length: count }, (_, at) => {
    const more = "%a = add i32 1, 2\n  %b = mul i32 %a, 3\n  call void @use(i32 %b)\n  ";
    return `head${at}:
  %h${at} = add i32 %x, 1
  br i1 %c, label %body${at}, label %head${at + 1}
body${at}:
  ${at === 60 ? more : ""}%b${at} = add i32 %x, 2
  call void @use(i32 ${1000 + at})
  br i1 %d, label %latch${at}, label %head${at}
latch${at}:
  %l${at} = add i32 %x, 3
  call void @use(i32 -${at})
  br label %head${at}\n`;
  });
  const body = `start:\n${slots}  br label %head0\n${parts.join("")}head${count}:\n  ret void\n`;
  return `define void @loops(i1 %c, i1 %d, i32 %x) {\n${body}}\n${declarations}`;
}

const map = (page: Page) => page.locator(".viewport .map");

async function openLoops(app: Playground) {
  await app.typePipeline("sccp,dce");
  await app.open("loops.ll", Buffer.from(loops(100)));
  await expect(app.line("%b60 = add")).toBeInViewport();
  await app.settled();
}

async function openMap(app: Playground) {
  await openLoops(app);
  await app.button("Fit").click();
  await expect(map(app.page).locator('g[data-block="start"]')).toBeInViewport();
}

test("a large function opens on its weightiest change, and forty allocas fold", async ({ app }) => {
  await openLoops(app);
  await expect(app.block("start")).not.toBeInViewport();
  await app.button("Next change").click();
  await app.button("Unfold 40 removed lines: alloca").click();
  await expect(app.line("%slot0 = alloca")).toHaveAttribute("data-status", "removed");
});

test("Fit shows every block as a card, and a click opens one", async ({ app, page }) => {
  await openMap(app);
  await expect(app.block("head100")).toBeInViewport({ ratio: 1 });
  await expect(app.block("body7").locator(".summary text")).toHaveText(["−1", "use"]);
  await expect(app.picture.locator(".construct.loop")).toHaveCount(100);
  await app.block("body7").click();
  await expect(app.line("@use(i32 1007)")).toBeInViewport();
  await expect(map(page)).toHaveCount(0);
});

test("zooming out leads to the map, and zooming in back to the same block", async ({
  app,
  page,
}) => {
  await openLoops(app);
  await app.line("%b60 = add").hover();
  await page.keyboard.down("Control");
  for (let turn = 0; turn < 4; turn++) await page.mouse.wheel(0, 100);
  await expect(map(page).locator('g[data-block="body60"]')).toBeInViewport();
  for (let turn = 0; turn < 3; turn++) await page.mouse.wheel(0, -100);
  await expect(app.line("@use(i32 1060)")).toBeInViewport();
  await expect(map(page)).toHaveCount(0);
});

test("a loop folds to one card, in which search finds its lines", async ({ app, page }) => {
  await openMap(app);
  await app.button("Fold the loop at head55").press("Enter");
  const card = app.picture.locator(".folded-loop");
  await expect(card.locator(".summary text")).toHaveText(["3 blocks", "−3", "use"]);
  await expect(app.block("body55")).toHaveCount(0);
  await app.picture.press("/");
  await page.getByRole("search").locator("input").fill("i32 1055");
  await expect(card).toHaveClass(/current/);
  await app.button("Unfold the loop at head55").click();
  await expect(app.block("body55")).toHaveClass(/current/);
});

test("keys select a card and open it", async ({ app }) => {
  await openMap(app);
  await app.picture.press("j");
  await expect(app.block("start")).toHaveClass(/selected/);
  await app.picture.press("j");
  await expect(app.block("head0")).toHaveClass(/selected/);
  await app.picture.press("Enter");
  await expect(app.line("%h0 = add")).toBeInViewport();
});

test("the map stays through a step and side by side, and is exported and linked", async ({
  app,
  page,
}) => {
  await openMap(app);
  await app.row("dce").click();
  await expect(app.passesShown).toContainText("dce");
  await app.view("Side by side");
  await expect(map(page)).toHaveCount(2);
  await app.view("Diff");
  await expect(map(page)).toHaveCount(1);
  const exported = async (kind: string) =>
    readFileSync(await (await app.export(kind)).path(), "utf8");
  expect(await exported("SVG")).toContain('<g class="map">');
  expect(await exported("DOT")).toContain("@use(i32 1007)");

  const other = await page.context().newPage();
  await other.goto(await app.shared("Link"));
  await expect(map(other).locator('g[data-block="head100"]')).toBeInViewport();
});

test("a function that a pass left alone is folded around its loops", async ({ app }) => {
  await openLoops(app);
  await app.typePipeline("inline");
  await expect(app.picture).toHaveAccessibleName(/Nothing changed\. Unchanged blocks are folded/);
  await expect(app.picture.locator(".block.fold")).toHaveCount(100);
  await expect(app.block("head7")).toHaveCount(1);
});

hosts("the embed has the map too", async ({ page, folder, host }) => {
  await page.goto(await host(folder({ "index.html": embedding(view('passes="dce"', loops(40))) })));
  await expect(page.locator(".line.fold")).toHaveCount(1);
  await page.getByRole("button", { name: "Fit", exact: true }).click();
  await map(page).locator('g[data-block="body7"]').click();
  await expect(page.locator(".line", { hasText: "@use(i32 1007)" })).toBeInViewport();
});
