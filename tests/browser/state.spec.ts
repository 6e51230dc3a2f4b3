// What is on screen stays, is followed, and is what links, frames and exports show.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { site } from "./hosts";
import { declarations, diamonds, dump, expect, folding, logOf, test } from "./playground";

const stepper = (page: Page) => page.getByLabel("Passes shown");
const selectedLine = (page: Page) =>
  page.locator(".viewport .line.selected:not([data-status=moved-out])");

test("each mode keeps its function, its step and its run, also through a reload", async ({
  app,
  page,
}) => {
  await app.paste(folding("first") + folding("second"));
  await app.pick("Function", "second");
  await app.row("sccp").click();
  await app.button("Run").click();
  await app.open("a.log", Buffer.from(logOf("SecondPass")));
  await page.getByRole("button", { name: /^SecondPass/ }).click();
  await expect(page.getByRole("region", { name: "Run" })).toHaveCount(0);

  const expectBoth = async () => {
    await app.button("Run passes").click();
    await expect(app.button("Function")).toContainText("@second");
    await expect(stepper(page)).toHaveText("sccp");
    await expect(page.getByRole("group", { name: "After" })).toContainText("returns 42");
    await app.button("Pass log").click();
    await expect(stepper(page)).toHaveText("SecondPass");
    await expect(app.line("mul i32 40")).toBeVisible();
  };
  // The passes do not run again.
  await app.holdBack("start");
  await expectBoth();
  await app.saved('"mode":"log"');
  await page.reload();
  await expectBoth();
});

test("another function of a log opens on the closest run of the same pass, or on the whole log", async ({
  app,
  page,
}) => {
  const names = ["f", "g", "h"];
  const first = names.map((name) => dump("FirstPass", name, folding(name)));
  const second = names.map((name) =>
    dump(name === "h" ? "OtherPass" : "MulPass", name, folding(name).replace("add", "mul")),
  );
  await app.open("a.log", Buffer.from([...first, ...second].join("")));
  await page.getByRole("button", { name: /^MulPass/ }).click();
  await app.pick("Function", "g");
  await expect(app.picture).toHaveAccessibleName(/^Graph of g\. Blocks changed/);
  await expect(stepper(page)).toHaveText("MulPass");
  await app.pick("Function", "h");
  await expect(app.picture).toHaveAccessibleName(/^Graph of h\. Blocks changed/);
  await expect(stepper(page)).toHaveText("Whole log");
});

/** The line is within the picture, and the card is not over it. */
async function expectInPlainSight(line: Locator) {
  const page = line.page();
  await expect(async () => {
    const parts = [line, page.locator(".viewport"), page.getByRole("complementary")];
    const [band, pane, card] = await Promise.all(parts.map((part) => part.boundingBox()));
    if (!band || !pane || !card) throw new Error("Something is not on screen.");
    expect(band.y).toBeGreaterThanOrEqual(pane.y);
    expect(band.y + band.height).toBeLessThanOrEqual(pane.y + pane.height);
    const isBeside = band.x + band.width <= card.x;
    const isClear = band.y + band.height <= card.y || band.y >= card.y + card.height;
    expect(isBeside || isClear).toBe(true);
  }).toPass({ timeout: 20_000 });
}

for (const [width, height] of [
  [1200, 620],
  [390, 844],
]) {
  test(`at ${width} pixels, a selection stays in plain sight for a lap of the passes`, async ({
    app,
    page,
  }) => {
    await page.setViewportSize({ width, height });
    await app.editor.getByText("%next =").click();
    for (const step of ["mem2reg", "sccp", "simplifycfg", "dce", "Whole pipeline", "mem2reg"]) {
      await app.picture.press("]");
      await expect(stepper(page)).toHaveText(step);
      await app.settled();
      await expect(selectedLine(page)).toContainText("%next = add");
      await expectInPlainSight(selectedLine(page));
    }
  });
}

test("a selection follows its instruction into the one that it is merged with", async ({
  app,
  page,
}) => {
  const twice = "%a = mul i32 %x, %x\n  %b = mul i32 %x, %x\n  %c = add i32 %a, %b\n  ret i32 %c";
  await app.pipelineText.fill("gvn,dce");
  await app.paste(`define i32 @f(i32 %x) {\n  ${twice}\n}\n`);
  await app.line("%b = mul").locator(".opcode").click();
  await app.row("dce").click();
  await expect(selectedLine(page)).toContainText("%a = mul");
  await app.row("gvn").click();
  await expect(selectedLine(page)).toContainText("%b = mul");
});

test("in a log, a selection is followed from its history and from step to step", async ({
  app,
  page,
}) => {
  await app.button("Pass log").click();
  await app.button("Try an example").click();
  await expect(stepper(page)).toHaveText("SimplifyCFGPass");
  await page.getByRole("button", { name: /^Whole log/ }).click();
  await app.view("After");
  await expect(app.picture.locator("svg[data-view=after]")).toBeVisible();
  await app.line("= shl").getByText("shl").click();
  await page.getByRole("button", { name: /LICMPass moved to/ }).click();
  await expect(stepper(page)).toHaveText("LICMPass");
  for (let step = 0; step < 3; step++) {
    await app.settled();
    await expect(selectedLine(page)).toContainText("= shl");
    await expectInPlainSight(selectedLine(page));
    await app.button("Next pass").click();
  }
});

test("a frame shows the step, the run options, the view and the overlay", async ({ app, page }) => {
  await app.row("simplifycfg").click();
  await app.button("Run options").click();
  await page.getByLabel("Skip from").selectOption("dce");
  await page.keyboard.press("Escape");
  await app.view("Side by side");
  await page.getByLabel("Overlay").selectOption("Loops");
  await expect(app.picture).toHaveAccessibleName(/Blocks removed: add\./);
  await expect(app.block("loop")).toHaveCount(2);
  await expect(page.locator(".halo")).not.toHaveCount(0);
  const summary = String(await app.picture.getAttribute("aria-label"));
  const caption = await page.locator(".caption").innerText();

  await page.goto(await app.frameAddress());
  await expect(app.picture).toHaveAccessibleName(summary);
  await expect(app.block("loop")).toHaveCount(2);
  await expect(page.locator(".caption")).toHaveText(caption);
  await page.getByRole("button", { name: "Only simplifycfg" }).click();
  await expect(app.line("alloca")).toHaveAttribute("data-status", "removed");
  await expect(app.line("= mul").first()).toHaveAttribute("data-status", "same");
});

test("a frame shows the call graph, a text diff, and a step of a log", async ({ app, page }) => {
  await app.pick("Examples", "Inlining");
  await expect(app.block("@clamp")).toBeVisible();
  const calls = await app.frameAddress();
  await app.open("a.log", Buffer.from(logOf("SecondPass")));
  await page.getByRole("button", { name: /^SecondPass/ }).click();
  await app.view("Text");
  const text = await app.frameAddress();

  await page.goto(text);
  await expect(page.locator(".listing")).toContainText(/\+ +%sum = mul/);
  await expect(page.getByLabel("Passes shown")).toContainText("SecondPass");
  await page.goto(site());
  await page.goto(calls);
  await expect(app.block("@clamp")).toHaveAttribute("data-status", "removed");
});

test("an exported picture has the step, both panes and the overlay, or the call graph", async ({
  app,
  page,
}) => {
  await app.row("dce").click();
  await app.view("Side by side");
  await page.getByLabel("Overlay").selectOption("Live values");
  const svg = readFileSync(await (await app.export("SVG")).path(), "utf8");
  expect(svg.match(/data-block="loop"/g)).toHaveLength(2);
  expect(svg).toContain("1 live: %total");
  expect(svg).not.toContain("alloca");
  expect(execFileSync("rsvg-convert", { input: svg }).length).toBeGreaterThan(10_000);

  await app.pick("Examples", "Inlining");
  await expect(app.block("@clamp")).toBeVisible();
  const calls = readFileSync(await (await app.export("SVG")).path(), "utf8");
  expect(calls).toMatch(/class="halo.*data-block="@clamp"/s);
});

test("of a log that is too large for a link, the function and the step are offered", async ({
  app,
  page,
}) => {
  const noise = Array.from({ length: 60_000 }, (_, at) => Math.sin(at)).join("");
  const large = diamonds("large", 1, []).replace(
    "top1:",
    `top1:\n  call void asm "${noise}", ""()`,
  );
  const third = dump("ThirdPass", "f", folding("f").replace("add", "sub"));
  await app.open(
    "a.log",
    Buffer.from(logOf("SecondPass") + dump("FirstPass", "large", large + declarations) + third),
  );
  await page.getByRole("button", { name: /^ThirdPass/ }).click();
  const links = [await app.shared("Link to this function"), await app.shared("Link to this step")];
  for (const [index, link] of links.entries()) {
    await page.goto(link);
    await expect(page.getByRole("region", { name: "Log" })).toContainText("Part of a.log");
    await expect(page.locator('.pass[data-changed="true"] code')).toHaveText(
      ["SecondPass (maybe earlier)", "ThirdPass (maybe earlier)"].slice(index),
    );
    await expect(stepper(page)).toContainText("ThirdPass");
    await expect(app.line("sub i32 40")).toBeVisible();
  }
});
