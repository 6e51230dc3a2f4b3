// Names, noise and source lines.

import { ir, log, source } from "./clang";
import { expect, test } from "./playground";

test("C++ names are short, whole on hover, and found by either spelling", async ({ app, page }) => {
  await app.open("pixels.ll", ir());
  await app.pick("Function", "_ZN5image4clipEf");
  await expect(app.button("Function")).toContainText("@image::clip(float)");
  await app.pick("Function", "clip(int");
  await expect(app.button("Function")).toContainText("@image::clip(int)");
  await expect(app.line("call")).toContainText("@std::min");
  await expect(app.line("call").locator("title")).toContainText(
    "std::min<int>(int const&, int const&)",
  );
  await page.keyboard.press("/");
  await page.keyboard.type("_ZSt3min");
  await expect(page.getByLabel("Matches")).toHaveText("1 of 1");
});

test("noise shows where it is the change, on request, or not at all", async ({ app, page }) => {
  const text = (align: number) =>
    `define i32 @f(ptr %p) {\n  %a = load i32, ptr %p, align ${align}\n  store i32 1, ptr %p, align 2\n  ret i32 %a\n}\n`;
  await app.compare(text(4), text(8));
  await expect(app.line("load")).toContainText("8");
  await expect(app.line("store")).not.toContainText("align");
  await app.button("Details").click();
  await page.getByRole("checkbox", { name: /^Show attributes/ }).check();
  await expect(app.line("store")).toContainText("align 2");
  await page.getByRole("checkbox", { name: "Alignment", exact: true }).check();
  await expect(page.getByRole("region", { name: "Differences" })).toContainText("0 of 1 changed");
  await expect(page.getByText("Left out of the comparison: alignment.")).toBeVisible();
});

test("two texts that differ only in comments say so", async ({ app, page }) => {
  const text = (check: string) => `; CHECK: ${check}\ndefine void @f() {\n  ret void\n}\n`;
  await app.compare(text("ret"), text("ret void"));
  await expect(page.getByText("The two differ only in comments.")).toBeVisible();
});

test("source is linked both ways, and names the pass that lost a line", async ({ app, page }) => {
  await app.pipelineText.fill("mem2reg,dce");
  await app.open("pixels.ll", ir("-g", "-Xclang", "-disable-O0-optnone"));
  await app.pick("Function", "clip(int");
  await expect(app.picture).toContainText(/pixels.cpp:2\d/);
  await app.open("pixels.cpp", source);
  const pane = page.getByRole("region", { name: "Source code" });
  await app.line("call").click({ position: { x: 30, y: 5 } });
  await expect(pane.getByRole("button", { pressed: true })).toContainText("std::min(value, 255)");
  await pane.getByRole("button", { name: /int unused/ }).click();
  await expect(pane).toContainText("0 after");
  await pane.getByRole("button", { name: "dce" }).click();
  await expect(app.passesShown).toHaveText("dce");
  await page.reload();
  await expect(pane).toContainText("int unused");
});

test("a log without metadata names the flag that gives its lines", async ({ app, page }) => {
  await app.open("pixels.log", log("-g"));
  await page
    .getByRole("button", { name: /^InstCombinePass/ })
    .first()
    .click();
  await app.button("Source").click();
  await expect(page.getByRole("region", { name: "Source code" })).toContainText(
    "-print-inst-debug-locs",
  );
});
