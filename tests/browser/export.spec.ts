import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { load } from "../../www/lib/node.js";
import { declarations, diamonds, expect, folding, logOf, test } from "./playground";

test("the picture and the IR are exported", async ({ app }) => {
  await app.paste(folding("answer"));
  await expect(app.block("start")).toBeVisible();
  for (const [kind, name, content] of [
    ["SVG", "answer.svg", /^<svg.*<style>.*data-block="start"/s],
    ["PNG", "answer.png", /^\x89PNG.{2000}/s],
    ["DOT", "answer.dot", /^digraph/],
    ["IR", "result.ll", /ret i32 42/],
  ] as const) {
    const download = await app.export(kind);
    expect(download.suggestedFilename()).toBe(name);
    expect(readFileSync(await download.path(), "latin1")).toMatch(content);
  }
});

for (const [size, others] of [
  ["small", 0],
  ["previewed", 60],
] as const) {
  test(`an export during the run on a ${size} module has that run's result`, async ({
    app,
    page,
  }) => {
    const rest = Array.from({ length: others }, (_, at) => diamonds(`f${at}`, 50, []));
    await app.pipelineText.fill("dce");
    await app.open("a.ll", Buffer.from(folding("answer") + rest.join("") + declarations));
    await expect(app.block("start")).toBeVisible();
    await app.settled();
    const release = await app.holdBack("advance");
    await app.pipelineText.fill("sccp");
    await expect(page.getByRole("progressbar", { name: "Running passes" })).toBeVisible();
    const download = app.export("IR");
    await expect(page.getByText("The export follows.")).toBeVisible();
    await release();
    expect(readFileSync(await (await download).path(), "utf8")).toContain("ret i32 42");
  });
}

test("the IR of a log is exported", async ({ app }) => {
  await app.open("a.log", Buffer.from(logOf("SecondPass")));
  await expect(app.line("mul i32 40, 2")).toBeVisible();
  expect(readFileSync(await (await app.export("IR")).path(), "utf8")).toContain("mul i32 40, 2");
});

/** The share of a picture that rsvg-convert draws otherwise than the browser does. */
function differenceInRsvg(page: Page, svg: Buffer) {
  const png = execFileSync("rsvg-convert", { input: svg });
  const addresses = [
    `data:image/svg+xml;base64,${svg.toString("base64")}`,
    `data:image/png;base64,${png.toString("base64")}`,
  ];
  return page.evaluate(async (addresses) => {
    const pixels = async (src: string) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      return canvas?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
    };
    const [first, second] = await Promise.all(addresses.map(pixels));
    return first.filter((value, at) => Math.abs(value - second[at]) > 8).length / first.length;
  }, addresses);
}

/** The two smooth their letters differently. */
const mostDifference = 0.06;

for (const theme of ["light", "dark"] as const) {
  test(`a ${theme} SVG looks in rsvg-convert as it does in the browser`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme: theme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", theme);
    const svg = readFileSync(await (await app.export("SVG")).path());
    expect(await differenceInRsvg(page, svg)).toBeLessThan(mostDifference);
    expect(String(svg)).not.toContain('class="unfold"');
  });
}

test("the command's SVG is light in rsvg-convert, and follows the system in a browser", async ({
  page,
}) => {
  // Another test holds the package to the command's output.
  const svg = (await load()).render(diamonds("f", 3, [1]) + declarations, {
    passes: "simplifycfg",
  });
  expect(await differenceInRsvg(page, Buffer.from(svg))).toBeLessThan(mostDifference);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setContent(svg);
  await expect(page.locator(".canvas")).toHaveCSS("fill", "rgb(15, 17, 22)");
});
