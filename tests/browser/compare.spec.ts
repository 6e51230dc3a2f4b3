import { expect, folding, test } from "./playground";

test.beforeEach(({ app }) => app.button("Compare").click());

test("two texts are paired without names, and a miscompile is shown", async ({ app, page }) => {
  await expect(page.getByText("-load-pass-plugin")).toBeVisible();
  await app.button("Try a faulty pass").click();
  await expect(app.line("= udiv").first()).toHaveAttribute("data-status", /moved/);
  await expect(app.line("= icmp")).toHaveAttribute("data-status", "same");

  const list = page.getByRole("region", { name: "Differences" });
  await expect(list.getByRole("button", { name: /^(Proved|Agrees)/ })).toBeVisible();
  await list.getByRole("button", { name: /^Differs on @scaled_sum/ }).click();
  await app.button("Run this input").click();
  await expect(page.getByRole("textbox", { name: "%parts" })).toHaveValue("0");
  await expect(page.getByRole("group", { name: "After" })).toContainText("division by zero");
});

test("a selection lights its line in both editors", async ({ app, page }) => {
  await app.button("Try a faulty pass").click();
  await app.line("ret i32").getByText("ret").click();
  await expect(page.locator(".line-linked")).toHaveText(["ret i32 %sum", "ret i32 %7"]);
  await page.getByRole("textbox", { name: "Before" }).getByText("%again = icmp").click();
  await expect(app.line("= icmp")).toHaveClass(/selected/);
});

test("invalid IR is drawn with its fault, and repairs are listed", async ({ app, page }) => {
  await page.getByRole("textbox", { name: "Before" }).fill("```\n" + folding("f") + "```");
  await page
    .getByRole("textbox", { name: "After" })
    .fill(folding("f").replace("i32 %sum", "i32 %lost"));
  await expect(app.block("start")).toContainText("%lost is used but not defined");
  await expect(page.getByRole("region", { name: "Text before" })).toContainText("Markdown fences");
  await expect(page.getByRole("region", { name: "Text after" })).toContainText("1 error");
});

test("two files are compared, and each mode keeps its input", async ({ app, page }) => {
  await app.button("Run passes").click();
  const chooser = page.waitForEvent("filechooser");
  await app.button("Open").click();
  const texts = [folding("f"), folding("f").replace("40", "41")];
  await (
    await chooser
  ).setFiles(
    texts.map((text, at) => ({
      name: `${at}.ll`,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
  await expect(app.block("start")).toBeVisible();
  await expect(app.line("= add")).toHaveAttribute("data-status", "changed");
  await app.button("Run passes").click();
  await expect(app.block("loop")).toBeVisible();
  await app.button("Compare").click();
  await expect(app.block("start")).toBeVisible();
  await expect(app.line("= add")).toHaveAttribute("data-status", "changed");
});

test("@src against @tgt gets a verdict, and can be run", async ({ app, page }) => {
  const half = (name: string, step: string) =>
    `define i8 @${name}(i8 %x) {\n  %r = ${step}\n  ret i8 %r\n}\n`;
  await app.compare(half("src", "sdiv i8 %x, 2"), half("tgt", "ashr i8 %x, 1"));
  await page.getByRole("button", { name: /^Differs on/ }).click();
  await app.button("Run this input").click();
  await expect(page.getByText("They differ.")).toBeVisible();
});
