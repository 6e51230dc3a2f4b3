import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "./playground";

const source = path.resolve(import.meta.dirname, "../programs/loops.c");
const flags = ["-O2", "-S", "-o", "-", "-mllvm", "-print-after-all", source];
const log = spawnSync("clang-22", flags, { maxBuffer: 2 ** 28 }).stderr;

test("a log is a timeline with folds, a search and machine steps", async ({ app, page }) => {
  await app.open("loops.log", log);
  const steps = page.getByRole("list", { name: "Steps" });
  await steps
    .getByRole("button", { name: /^SROAPass/ })
    .first()
    .click();
  await expect(app.line("= alloca").first()).toHaveAttribute("data-status", "removed");
  await expect(steps.getByRole("button", { name: /^SROAPass/ }).first()).toContainText("−");

  await expect(steps.getByText("ForceFunctionAttrsPass")).toHaveCount(0);
  await steps
    .getByRole("button", { name: /without change/ })
    .first()
    .click();
  await expect(steps.getByText("ForceFunctionAttrsPass")).toBeVisible();

  await page.getByRole("searchbox", { name: "Search passes" }).fill("rotate");
  await steps
    .getByRole("button", { name: /partial/ })
    .first()
    .click();
  await expect(page.getByText("printed only its loop")).toBeVisible();

  await page.getByRole("searchbox", { name: "Search passes" }).fill("virtregrewriter");
  await steps.getByRole("button", { name: /MIR/ }).first().click();
  await expect(page.getByRole("textbox", { name: "Text diff" })).toContainText("@@");
});

test("an instruction's history leads from step to step", async ({ app, page }) => {
  await app.button("Pass log").click();
  await expect(page.getByText("spirv-opt -O --print-all")).toBeVisible();
  await app.button("Try an example").click();
  await expect(page.getByLabel("Passes shown")).toHaveText("Whole log");
  await app.view("After");
  await expect(app.picture.locator("svg[data-view=after]")).toBeVisible();
  await app.line("= shl").getByText("shl").click();
  const history = page.getByRole("complementary", { name: "History" });
  await history.getByRole("button", { name: /LICMPass moved to/ }).click();
  await expect(page.getByLabel("Passes shown")).toHaveText("LICMPass");
  await expect(app.line("= shl")).toHaveClass(/selected/);
  await app.button("Next pass").click();
  await expect(history).toHaveCount(0);
});

test("a log pasted as IR, or saved by PowerShell, opens as a log", async ({ app, page }) => {
  const text = log.subarray(0, 60_000).toString();
  await app.paste(text);
  await app.button("Open it as a log").click();
  await expect(app.button("Function")).toContainText("@grid");
  await app.open("wide.log", Buffer.from("\ufeff" + text.replaceAll("\n", "\r\n"), "utf16le"));
  await expect(page.getByRole("region", { name: "Log" })).toContainText(/wide.log.*\d steps/);
});

test("reading can be cancelled, and what is no log is refused", async ({ app, page }) => {
  await app.button("Pass log").click();
  // A file whose end never comes.
  await page.evaluate(() => (FileReader.prototype.readAsText = () => undefined));
  await app.open("slow.log", log);
  await expect(page.getByRole("progressbar", { name: "Reading the log" })).toBeVisible();
  await app.button("Cancel").click();
  await expect(app.button("Try an example")).toBeVisible();

  await page.reload();
  await app.button("Pass log").click();
  await page.getByRole("textbox", { name: "Log input" }).fill("int main() {\n}\n");
  await expect(page.getByRole("alert")).toContainText("standard error");
});
