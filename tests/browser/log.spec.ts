import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";
import { mergeTests } from "@playwright/test";
import { test as hosts } from "./hosts";
import { dump, expect, folding, logOf, test } from "./playground";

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
  await expect(app.picture).toHaveAccessibleName(/Blocks changed: bb\./);
});

test("a step that the log does not print says so", async ({ app, page }) => {
  await app.button("Pass log").click();
  await expect(page.getByText("spirv-opt -O --print-all")).toBeVisible();
  const silent = "*** IR Pass SilentPass on f invalidated ***\n";
  await app.open(
    "a.log",
    Buffer.from(logOf("SecondPass") + silent + dump("LastPass", "f", folding("f"))),
  );
  await page.getByRole("button", { name: /^SilentPass.*not printed/ }).click();
  await expect(page.getByText("The log does not say what this pass did")).toBeVisible();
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
  // A file whose start can be looked at, and whose end never comes.
  await page.evaluate(() => {
    const { value } = Object.getOwnPropertyDescriptor(FileReader.prototype, "readAsText") ?? {};
    FileReader.prototype.readAsText = function (blob) {
      FileReader.prototype.readAsText = () => undefined;
      (value as FileReader["readAsText"]).call(this, blob);
    };
  });
  await app.open("slow.log", log);
  await expect(page.getByRole("progressbar", { name: "Reading the log" })).toBeVisible();
  await app.button("Cancel").click();
  await expect(app.button("Try an example")).toBeVisible();

  await page.reload();
  await app.button("Pass log").click();
  await page.getByRole("textbox", { name: "Log input" }).fill("int main() {\n}\n");
  await expect(page.getByRole("alert")).toContainText("standard error");
});

test("an open log stays until another is accepted", async ({ app, page }) => {
  await app.open("kept.log", Buffer.from(logOf("KeptPass")));
  await page.getByRole("button", { name: /^KeptPass/ }).click();
  const isKept = () => expect(page.getByLabel("Passes shown")).toHaveText("KeptPass");
  const box = page.getByRole("textbox", { name: "Log input" });
  await box.press("Enter");
  await box.fill("no\nlog\n");
  await expect(page.getByRole("alert")).toContainText("Pasted log was not opened");
  await isKept();

  const release = await app.holdBack("continueLog");
  await app.open("next.log", Buffer.from(logOf("NextPass")));
  await app.button("Cancel").click();
  await release();
  await isKept();

  await app.open("module.ll", Buffer.from(folding("module")));
  await expect(app.editor).toContainText("@module");
  await app.button("Pass log").click();
  await isKept();
  await page.reload();
  await expect(page.getByRole("button", { name: /^KeptPass/ })).toBeVisible();
});

test("replacing and closing a log can be undone", async ({ app, page }) => {
  await app.open("kept.log", Buffer.from(logOf("KeptPass")));
  await page.getByRole("button", { name: /^KeptPass/ }).click();
  await app.open("next.log", Buffer.from(logOf("NextPass")));
  await expect(page.getByRole("button", { name: /^NextPass/ })).toBeVisible();
  await app.button("Close the log").click();
  await app.button("Undo closing next.log").click();
  await expect(page.getByRole("button", { name: /^NextPass/ })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByLabel("Passes shown")).toHaveText("KeptPass");
});

for (const way of ["picked", "dropped", "dropped as files"]) {
  mergeTests(test, hosts)(`a folder of dumps is one log: ${way}`, async ({ app, page, folder }) => {
    const input = folding("f").replace("  ret", "  %dead = mul i32 1, 2\n  ret");
    const dumps = folder({ "notes.txt": "No dump." });
    // Past step 9, the names no longer sort as their numbers do. A browser lists 100 files at a time.
    const passes = `-passes=verify,dce,${"no-op-function,".repeat(60)}sccp`;
    const printing = ["-print-before-all", "-print-after-all", "-ir-dump-directory", dumps];
    spawnSync("opt-22", [passes, ...printing, "-disable-output"], { input });
    const names = readdirSync(dumps).map((name) => path.join(dumps, name));
    if (way === "picked") {
      await app.button("Pass log").click();
      const chooser = page.waitForEvent("filechooser");
      await app.button("Open a folder of dumps").click();
      await (await chooser).setFiles(dumps);
    } else {
      const browser = await page.context().newCDPSession(page);
      const data = { items: [], files: way === "dropped" ? [dumps] : names, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const) {
        await browser.send("Input.dispatchDragEvent", { type, x: 900, y: 500, data });
      }
    }
    const changes = page.locator('.pass[data-changed="true"] code');
    await expect(changes).toHaveText(["DCEPass", "SCCPPass"]);
    await page.reload();
    await expect(changes).toHaveText(["DCEPass", "SCCPPass"]);
  });
}
