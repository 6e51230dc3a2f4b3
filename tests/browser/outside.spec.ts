// What stands outside functions, and what it does to them.

import { dump, expect, folding, test, unusedGlobal } from "./playground";

const reader = "define i32 @reader() {\n  %v = load i32, ptr @limit\n  ret i32 %v\n}\n";
const withLimit = (limit: number, rest = "") => `@limit = constant i32 ${limit}\n${reader}${rest}`;

test("a pass that removes only a variable does not say that nothing changed", async ({
  app,
  page,
}) => {
  await app.pipelineText.fill("globaldce,dce");
  await app.paste(unusedGlobal + folding("f"));
  await expect(app.button("Function")).toHaveText("Outside functions");
  await expect(app.line("@unused")).toHaveAttribute("data-status", "removed");
  await expect(app.row("globaldce")).toContainText("−1");
  await expect(app.button("Run")).toHaveCount(0);
  await app.button("Function").click();
  await expect(page.getByText("0 of 1 function changed")).toBeVisible();
  await page.getByRole("option", { name: /\bf\b/ }).click();

  await expect(app.row("globaldce")).toContainText("outside functions");
  await expect(page.getByRole("button", { name: "Whole pipeline" })).toContainText(
    "outside functions",
  );
  await expect(app.row("dce")).toContainText("no change");
  await app.button("Changed outside functions").click();
  await expect(app.line("@unused")).toBeVisible();
});

test("a changed initialiser is noticed beside a changed function, and its reader is judged", async ({
  app,
  page,
}) => {
  await app.compare(
    withLimit(1, folding("f")),
    withLimit(2, folding("f").replace("40, 2", "2, 40")),
  );
  const list = page.getByRole("region", { name: "Differences" });
  await expect(list).toContainText("1 of 2 changed");
  await expect(app.button("Changed outside functions")).toBeVisible();
  await list.getByRole("button", { name: /^Differs on @reader/ }).click();
  await app.button("Run this input").click();
  await expect(page.getByRole("group", { name: "After" })).toContainText("returns 2");
  await list.getByRole("button", { name: "Outside functions" }).click();
  await expect(app.line("@limit")).toHaveAttribute("data-status", "changed");
});

test("a log of whole modules has the steps that changed a global", async ({ app, page }) => {
  const module = (pass: string, limit: number) =>
    dump(pass, "[module]", `; ModuleID = 'a'\nsource_filename = "a"\n\n${withLimit(limit)}`);
  await app.open("a.log", Buffer.from(module("FirstPass", 1) + module("GlobalOptPass", 2)));
  await expect(app.button("Function")).toHaveText("Outside functions");
  await page.getByRole("button", { name: /^GlobalOptPass/ }).click();
  await expect(app.line("@limit")).toHaveAttribute("data-status", "changed");
});
