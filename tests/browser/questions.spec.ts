// What people ask of their own compiler's log.

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { mergeTests } from "@playwright/test";
import { log, source, withLines } from "./clang";
import { test as hosts } from "./hosts";
import { expect, test as playground } from "./playground";

const test = mergeTests(playground, hosts);

test("a log opens on the first real change of the user's own function", async ({ app, page }) => {
  await app.open("pixels.log.gz", gzipSync(log()));
  await expect(app.button("Function")).toContainText("@image::clear");
  await expect(app.passesShown).toHaveText(/SimplifyCFGPass|SROAPass/);
  await expect(page.getByRole("button", { name: /without change/ })).toHaveCount(1);
  const chart = page.getByRole("img", { name: /^Size over the steps: \d+ → \d+ lines/ });
  const first = await app.passesShown.textContent();
  await chart.click({ position: { x: 200, y: 10 } });
  await expect(app.passesShown).not.toHaveText(String(first));

  await app.open("cut.log.gz", gzipSync(log()).subarray(0, 999));
  await expect(page.getByRole("alert")).toContainText("cut.log.gz could not be unpacked");
  await expect(page.getByRole("region", { name: "Log" })).toContainText("pixels.log");
});

test("a remark says why a loop was not vectorised, at its line", async ({ app, page }) => {
  const files = { "pixels.log": log(...withLines, "-Rpass-analysis=.*"), "pixels.cpp": source };
  await app.openAll(files);
  await app.pick("Function", "brighten");
  await page.getByRole("searchbox", { name: "Search passes and code" }).fill("loop-vectorize");
  await page.getByRole("button", { name: /^LoopVectorizePass.*remark.*no change/ }).click();
  const remarks = page.getByRole("region", { name: "Remarks" });
  await expect(remarks).toContainText("uncountable loop");
  await remarks.getByRole("button", { name: "pixels.cpp:15" }).first().click();
  const pane = page.getByRole("region", { name: "Source code" });
  await expect(pane.getByRole("button", { pressed: true })).toContainText("i < row.width");
  await expect(pane).toContainText("uncountable loop");
});

test("an .opt.yaml joins the open log, and a faulty one loses nothing", async ({
  app,
  page,
  folder,
}) => {
  const file = path.join(folder({}), "pixels.opt.yaml");
  await app.open("pixels.log", log(`-foptimization-record-file=${file}`));
  await app.pick("Function", "brighten");
  await page.getByRole("searchbox", { name: "Search passes and code" }).fill("loop-vec");
  await page.getByRole("button", { name: /^LoopVectorizePass/ }).click();
  await app.open("bad.opt.yaml", Buffer.from("--- !Missed\nPass: [inline\nName: x\n...\n"));
  await expect(page.getByRole("alert")).toContainText(
    /bad.opt.yaml was not opened: line \d+, column/,
  );
  await app.open("pixels.opt.yaml", readFileSync(file));
  await expect(page.getByRole("region", { name: "Remarks" })).toContainText("uncountable loop");
  await expect(app.passesShown).toHaveText("LoopVectorizePass");
  await app.saved("LoopVectorizePass");
  await page.reload();
  await expect(page.getByRole("region", { name: "Remarks" })).toContainText("uncountable loop");
});

test("a search finds the pass that made a memset, whose IR can be copied", async ({
  app,
  page,
}) => {
  await app.open("pixels.log", log());
  await app.pick("Function", "scale");
  await page.getByRole("searchbox", { name: "Search passes and code" }).pressSequentially("memset");
  const found = page.getByRole("region", { name: "Where it comes and goes" }).getByRole("button");
  await expect(found).toHaveText([/LoopIdiomRecognizePass.*@image::clear.*llvm.memset/]);
  await found.click();
  await expect(app.line("llvm.memset")).toHaveAttribute("data-status", "added");
  await app.view("IR");
  await expect(page.getByLabel("Resulting IR")).toContainText("llvm.memset");
  await app.button("Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^define.*_ZN5image5clear/m,
  );
});

test("the search of the graph says at which of our passes a line goes", async ({ app, page }) => {
  await app.pipelineText.fill("dce,mem2reg");
  await app.paste(
    "define i8 @f() {\n  %slot = alloca i8\n  store i8 1, ptr %slot\n  ret i8 0\n}\n",
  );
  await app.button("Search the graph").click();
  await page.keyboard.type("alloca");
  await page.getByRole("button", { name: /mem2reg @f − %slot = alloca/ }).click();
  await expect(app.passesShown).toHaveText("mem2reg");
});

test("a report of a log has each step that changed the function", async ({ app, page }) => {
  await app.open("pixels.log", log());
  await page.getByRole("button", { name: /^Whole log/ }).click();
  const report = readFileSync(await (await app.export("Report")).path(), "utf8");
  expect(report).toMatch(/Step \d+, LoopIdiomRecognizePass/);
  expect(report).toContain("<svg");
  expect(report).not.toContain("brighten");
});
