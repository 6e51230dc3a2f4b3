// Machine IR as a graph, from a log and from two files.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "./playground";

const source = path.resolve(import.meta.dirname, "../programs/loops.c");
const flags = ["-O1", "-S", "-emit-llvm", "--target=x86_64-linux-gnu", "-o", "-", source];
const input = spawnSync("clang-22", flags).stdout;
const llc = (...args: string[]) =>
  spawnSync("llc-22", [...args, "-o", "-"], { input, maxBuffer: 2 ** 28 });

test("a step of llc's log is a graph with history, folds and overlays", async ({ app, page }) => {
  await app.open("llc.log", llc("-print-after-all").stderr);
  await page.getByRole("searchbox", { name: "Search passes" }).fill("virtregrewriter");
  await page.getByRole("button", { name: /MIR/ }).first().click();
  await expect(app.picture.locator('g[data-block^="bb.0"]')).toHaveCount(1);
  await expect(app.button("Run")).toHaveCount(0);
  await expect(page.getByRole("tab", { name: "Calls" })).toHaveCount(0);

  await app.picture.locator('.line[data-status="changed"] .opcode').first().click();
  await expect(page.getByRole("complementary", { name: "History" })).toContainText(
    "virtregrewriter",
  );
  await page.getByLabel("Overlay").selectOption("Loops");
  await expect(page.locator(".halo")).not.toHaveCount(0);
  await app.button("Fold").click();
  await expect(app.button("Fold")).toHaveAttribute("aria-pressed", "true");
  await app.view("Text");
  await expect(page.locator(".sheet .token-opcode").first()).toHaveText(/^[A-Z]/);
  expect((await app.export("IR")).suggestedFilename()).toBe("result.mir");
});

test("two .mir files are compared, with no offer of a run or a call graph", async ({
  app,
  page,
}) => {
  const [before, after] = ["before", "after"].map(
    (side) => llc(`-stop-${side}=phi-node-elimination`).stdout,
  );
  await app.view("Calls");
  await app.open("before.mir", before);
  await app.button("Compare it").click();
  await app.drop("after.mir", after, page.getByRole("textbox", { name: "After" }));
  await expect(app.line("PHI").first()).toBeVisible();
  await expect(app.picture).toHaveAccessibleName(/Blocks changed: bb\./);
  await expect(page.getByRole("tab", { name: "Calls" })).toHaveCount(0);
  await expect(app.button("Run")).toHaveCount(0);
  await app.line("PHI").first().locator(".opcode").first().click();
  await expect(page.locator(".line-linked .token-opcode").first()).toHaveText("PHI");
});
