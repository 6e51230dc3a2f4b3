import { expect, folding, test } from "./playground";

test("unticking a pass takes its work out of the picture", async ({ app }) => {
  await app.pass("simplifycfg").uncheck();
  await expect(app.block("add")).not.toHaveAttribute("data-status", "removed");
  await expect(app.pipelineText).toHaveValue("mem2reg,sccp,dce");
  await app.pass("simplifycfg").check();
  await expect(app.block("add")).toHaveAttribute("data-status", "removed");
});

test("a tick is not undone by a typed pipeline that the engine is slow to read", async ({
  app,
  page,
}) => {
  await page.evaluate(() => {
    const post = Reflect.get(Worker.prototype, "postMessage") as (message: unknown) => void;
    let turn = Promise.resolve();
    Worker.prototype.postMessage = function (message: unknown) {
      const isSlow = JSON.stringify(message).includes("parsePipeline");
      turn = turn.then(async () => {
        if (isSlow) await new Promise((resolve) => setTimeout(resolve, 1000));
        post.call(this, message);
      });
    };
  });
  await app.pipelineText.fill("instnamer,simplifycfg");
  await app.pass("simplifycfg").click();
  await expect(app.pipelineText).toHaveValue("instnamer");
});

test("one step, a range or the whole can be shown", async ({ app, page }) => {
  await expect(app.row("mem2reg")).toContainText("−3");
  await expect(app.row("dce")).toContainText("−1");

  await app.row("mem2reg").click();
  await expect(app.block("log")).toHaveAttribute("data-status", "same");
  await expect(page.getByRole("complementary", { name: "Remarks" })).toContainText("%verbose");

  await app.row("dce").click();
  await expect(app.block("log")).toHaveCount(0);

  await app.row("sccp").click({ modifiers: ["Shift"] });
  await expect(app.block("log")).toHaveAttribute("data-status", "removed");
  await expect(app.line("alloca")).toHaveCount(0);

  await page.getByRole("button", { name: "Whole pipeline" }).click();
  await expect(app.line("alloca")).toHaveCount(1);
  await page.keyboard.press("]");
  await page.keyboard.press("]");
  await expect(page.getByLabel("Passes shown")).toHaveText("sccp");
});

test("passes are added, removed and reordered by keyboard", async ({ app, page }) => {
  await app.pick("Add a pass", "single-return");
  await expect(app.pipelineText).toHaveValue("mem2reg,sccp,simplifycfg,dce,single-return");
  await app.row("single-return").focus();
  await page.keyboard.press("Alt+ArrowUp");
  await expect(app.row("single-return")).toBeFocused();
  await page.keyboard.press("Alt+ArrowUp");
  await expect(app.pipelineText).toHaveValue("mem2reg,sccp,single-return,simplifycfg,dce");
  await app.row("sccp").press("Delete");
  await expect(app.pipelineText).toHaveValue("mem2reg,single-return,simplifycfg,dce");
  await expect(app.row("single-return")).toBeFocused();
});

test("passes are reordered and removed by mouse", async ({ app }) => {
  await app.button("Move mem2reg").dragTo(app.row("dce"));
  await expect(app.pipelineText).toHaveValue("sccp,simplifycfg,dce,mem2reg");
  // Too late now for the others to see that the flag is constant.
  await expect(app.block("log")).toHaveAttribute("data-status", "same");
  await app.button("Remove dce").click();
  await expect(app.pipelineText).toHaveValue("sccp,simplifycfg,mem2reg");
});

test("a dragged pass stays where it was put while the engine works", async ({ app, page }) => {
  await app.settled();
  const release = await app.holdBack("start");
  await app.pass("dce").click();
  const { x = 0, y = 0, height = 0 } = (await app.row("sccp").boundingBox()) ?? {};
  await app.button("Move mem2reg").hover();
  await page.mouse.down();
  for (const right of [20, 22]) await page.mouse.move(x + right, y + height / 2);
  await page.mouse.up();
  await release();
  await expect(app.pipelineText).toHaveValue("sccp,mem2reg,simplifycfg");
});

test("a typed pipeline keeps its nesting while rows move through it", async ({ app, page }) => {
  await app.pipelineText.fill("globaldce,cgscc(inline,function(sccp,dce))");
  await expect(page.getByText("for each SCC, callees first")).toBeVisible();
  await app.row("dce").press("Alt+ArrowUp");
  await expect(app.pipelineText).toHaveValue("globaldce,cgscc(inline,function(dce,sccp))");
  // A module pass cannot join an SCC manager, so it splits it.
  await app.row("globaldce").press("Alt+ArrowDown");
  await expect(app.pipelineText).toHaveValue("cgscc(inline),globaldce,cgscc(function(dce,sccp))");
  await app.settled();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an error points into the pipeline text, and the rows stay", async ({ app, page }) => {
  await app.pipelineText.fill("mem2reg,scpp,dce");
  await expect(page.getByRole("alert").locator("mark")).toHaveText("scpp");
  await expect(page.getByRole("alert")).toContainText("sccp");
  await expect(app.pass("simplifycfg")).toBeChecked();
  await app.pipelineText.fill("");
  await expect(app.block("log")).toHaveAttribute("data-status", "same");
});

test("the run options reach the runner", async ({ app, page }) => {
  await app.button("Run options").click();
  await page.getByLabel("Skip from").selectOption("sccp");
  await expect(app.row("sccp")).toContainText("not run");
  await app.button("Reset options").click();
  await page.getByLabel("Skip after").selectOption("sccp");
  await expect(app.row("simplifycfg")).toContainText("not run");
  await expect(app.row("sccp")).not.toContainText("not run");
  await app.button("Reset options").click();
  await page.getByLabel("Verify after each pass").check();
  await page.getByLabel("Stop after step").fill("3");
  await expect(app.row("dce")).toContainText("not run");
  await expect(app.block("log")).toHaveAttribute("data-status", "removed");
  await app.button("Reset options").click();
  await page.keyboard.press("Escape");

  await app.paste(folding("f") + folding("g").replace("()", "() noinline optnone"));
  await expect(page.getByText("which opt would skip")).toBeVisible();
  await expect(app.row("sccp")).toContainText("2 fn");
  await app.button("Run options").click();
  await page.getByLabel("Leave optnone functions alone").check();
  await expect(app.row("sccp")).toContainText("1 fn");
  await page.getByLabel("Leave optnone functions alone").uncheck();
  await page.getByLabel("Only functions").fill("g");
  await page.keyboard.press("Enter");
  await expect(app.block("start")).toHaveAttribute("data-status", "same");
  await expect(app.row("sccp")).toContainText("1 fn");
});

test("with a pass unticked, the field spells the managers that run", async ({ app }) => {
  for (const [pipeline, unticked, shown] of [
    ["inline,sccp,inline", "sccp", "cgscc(inline),cgscc(inline)"],
    ["cgscc(sccp,inline,dce)", "inline", "cgscc(function(sccp),function(dce))"],
    ["cgscc(inline,sccp,dce),gvn", "sccp", "cgscc(inline,dce),gvn"],
    ["sccp,inline,globaldce", "inline", "sccp,globaldce"],
  ]) {
    await app.typePipeline(pipeline);
    await app.pass(unticked).uncheck();
    await expect(app.pipelineText).toHaveValue(shown);
  }

  await app.typePipeline("cgscc(inline,function(sccp)),globaldce");
  await app.row("globaldce").press("Alt+ArrowUp");
  await app.pass("globaldce").uncheck();
  await expect(app.pipelineText).toHaveValue("cgscc(inline),cgscc(function(sccp))");
});

test("an analysis is shown as it was asked for", async ({ app, page }) => {
  await app.pipelineText.fill("require<loops>,invalidate<loops>,single-return<structured>");
  await expect(page.locator(".pass-name code")).toHaveText([
    "require<loops>",
    "invalidate<loops>",
    "single-return<structured>",
  ]);
  await app.row("invalidate<loops>").click();
  await expect(page.getByLabel("Passes shown")).toHaveText("invalidate<loops>");
});
