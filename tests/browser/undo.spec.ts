import { site } from "./hosts";
import links from "./links.json" with { type: "json" };
import { expect, folding, test } from "./playground";

const opening = "mem2reg,sccp,simplifycfg,dce";

test("undo does not cross a reload or a link, in any editor", async ({ app, page }) => {
  const side = (name: string) => page.getByRole("textbox", { name, exact: true });
  const expectNothingToUndo = async () => {
    await expect(app.editor).toContainText("@mine");
    await app.editor.press("ControlOrMeta+z");
    await expect(app.editor).toContainText("@mine");
    await app.button("Compare").click();
    for (const name of ["Before", "After"]) {
      await side(name).press("ControlOrMeta+z");
      await expect(side(name)).toContainText(`@${name}`);
    }
    await app.button("Run passes").click();
  };
  await app.button("Compare").click();
  for (const name of ["Before", "After"]) await side(name).fill(folding(name));
  await app.button("Run passes").click();
  await app.paste(folding("mine"));
  await app.saved("@mine");
  await page.reload();
  await expectNothingToUndo();

  await page.goto(site() + links[0].fragment);
  await expect(app.editor).toContainText(links[0].editor);
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toContainText(links[0].editor);
  await app.button("Back to my draft").click();
  await expectNothingToUndo();
});

test("a double click removes one pass, and that can be undone and redone", async ({
  app,
  page,
}) => {
  await app.pass("dce").uncheck();
  await app.button("Remove sccp").dblclick();
  await expect(app.pipelineText).toHaveValue("mem2reg,simplifycfg");
  await app.button("Undo removing sccp").click();
  await expect(app.pipelineText).toHaveValue("mem2reg,sccp,simplifycfg");
  await expect(app.pass("dce")).not.toBeChecked();
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(app.pipelineText).toHaveValue("mem2reg,simplifycfg");
});

test("every other change of the pipeline can be undone", async ({ app, page }) => {
  for (const change of [
    () => app.row("sccp").press("Delete"),
    () => app.button("Move mem2reg").dragTo(app.row("dce")),
    () => app.pick("Add a pass", "gvn"),
    () => app.pipelineText.pressSequentially("gvn,"),
    async () => {
      await app.button("Presets").click();
      await page.getByRole("button", { name: /^Loops/ }).click();
    },
  ]) {
    await change();
    await expect(app.pipelineText).not.toHaveValue(opening);
    await page.getByRole("button", { name: /^Undo/ }).click();
    await expect(app.pipelineText).toHaveValue(opening);
    await expect(page.getByRole("button", { name: /^Undo/ })).toHaveCount(0);
  }
});

test("an example is undone with its pipeline, in the editor or outside", async ({ app, page }) => {
  await app.open("mine.ll", Buffer.from(folding("mine")));
  await app.pipelineText.fill("gvn,sccp");
  await app.pass("gvn").uncheck();
  for (const undo of [
    () => app.editor.press("ControlOrMeta+z"),
    () => page.keyboard.press("ControlOrMeta+z"),
    () => app.button("Undo opening the example").click(),
  ]) {
    await app.pick("Examples", "Inlining");
    await expect(app.pass("inline")).toBeVisible();
    await undo();
    await expect(app.line("ret i32")).toContainText("42");
    await expect(page.getByRole("region", { name: "Input" })).toContainText(/mine.ll.*@mine/);
    await expect(app.pipelineText).toHaveValue("sccp");
    await expect(app.pass("gvn")).not.toBeChecked();
    await expect(app.button("Drafts")).toHaveCount(0);
  }
});

test("the work that an example replaced is still there after a reload", async ({ app, page }) => {
  await app.paste(folding("mine"));
  await app.pick("Examples", "Into SSA");
  await page.reload();
  await expect(app.editor).toContainText("@collatz");
  await app.button("Drafts").click();
  await page.getByRole("button", { name: /^@mine/ }).click();
  await expect(app.editor).toContainText("@mine");
  await expect(app.pipelineText).toHaveValue(opening);
});
