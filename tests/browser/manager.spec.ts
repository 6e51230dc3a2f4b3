// The views that show the pass manager and the analyses at work.

import { expect, test } from "./playground";

test("the trace shows nesting, triggered passes and analyses", async ({ app, page }) => {
  await app.pipelineText.fill("cgscc(inline,function(mem2reg,lcssa,sccp,simplifycfg))");
  await app.view("Trace");
  const trace = page.getByRole("table", { name: "Trace" });
  await expect(trace.locator(".unit")).toHaveText(["module", "scc @sum", "function @sum"]);
  await expect(trace.getByRole("row", { name: /dominators for/ }).first()).toContainText(" ms");
  await expect(trace.getByTitle("dominators computed").first()).toBeVisible();
  await expect(trace.getByTitle("dominators reused").first()).toBeVisible();
  await expect(trace.getByTitle("dominators dropped").first()).toBeVisible();

  await app.button("Stop after step 2").click();
  await expect(app.row("sccp")).toContainText("not run");
  await app.button("Run all steps").click();
  await expect(app.row("sccp")).toContainText("−");
  await expect(trace.getByRole("row", { name: /sccp/ })).toContainText("edited");
  await trace.getByRole("button", { name: "sccp", exact: true }).click();
  await expect(page.getByLabel("Passes shown")).toHaveText("sccp");
  await expect(app.block("body")).toHaveAttribute("data-status", "changed");
});

test("the call graph shows SCCs in the order of the visit, as a diff", async ({ app, page }) => {
  await app.pick("Examples", "Inlining");
  await expect(app.block("@clamp")).toHaveAttribute("data-status", "removed");
  await expect(app.block("@score")).toHaveAttribute("data-status", "changed");
  const visit = async (name: string) =>
    Number(/SCC (\d+)/.exec(String(await app.block(name).textContent()))?.[1]);
  expect(await visit("@even")).toBe(await visit("@odd"));
  expect(await visit("@abs")).toBeLessThan(await visit("@clamp"));
  expect(await visit("@score")).toBe(4);
  await expect(app.picture.locator(".halo")).toHaveAttribute("d", /^(M[^M]+){2}$/);

  await app.block("@clamp").click();
  await expect(page.getByRole("complementary", { name: "History" })).toContainText("removed it");
  await app.button("Open its diff").click();
  await expect(app.block("cap")).toHaveAttribute("data-status", "removed");
});

test("overlays draw the trees, a frontier, loops and live values", async ({ app, page }) => {
  await app.view("Before");
  const overlay = page.getByLabel("Overlay");
  const caption = page.locator(".caption");
  const tags = app.picture.locator(".tag text");

  await overlay.selectOption("Dominator tree");
  await expect(app.picture.locator(".links")).toHaveAttribute("d", /^(M[^M]+){5}$/);
  await app.block("body").locator(".label").click();
  await expect(caption).toContainText("strictly dominates 2 blocks");

  await overlay.selectOption("Post-dominator tree");
  await app.block("add").locator(".label").click();
  await expect(caption).toContainText("strictly post-dominates 2 blocks");

  await overlay.selectOption("Dominance frontier");
  await expect(tags).toHaveText(["frontier"]);
  const loop = await app.block("loop").getAttribute("transform");
  const corner = String(/\((.*)\)/.exec(String(loop))?.[1]);
  await expect(app.picture.locator(".halo.contrast")).toHaveAttribute("d", RegExp(`^M${corner}m`));

  await overlay.selectOption("Loops");
  await expect(tags).toHaveText(["loop header, depth 1"]);
  await expect(app.picture.locator(".halo")).toHaveAttribute("d", /^(M[^M]+){4}$/);

  await overlay.selectOption("Live values");
  await expect(tags.last()).toHaveText("1 live: %total");
  await app.line("= mul").locator(".opcode").click();
  await expect(app.picture.locator(".halo")).toHaveAttribute("d", /^(M[^M]+){2}$/);
});

test("a click lights the uses and the source line, and gives the history", async ({
  app,
  page,
}) => {
  await app.line("= load").locator(".opcode").click();
  const history = page.getByRole("complementary", { name: "History" });
  await expect(history).toContainText("In the input, line 18");
  await expect(history).toContainText("mem2reg replaced by false");
  await expect(history.locator("small").first()).toContainText("%verbose");
  await expect(page.locator(".line-linked")).toContainText("%on = load");
  await expect(app.line("br i1 %on").locator(".use")).toHaveText("%on");

  await history
    .getByRole("button", { name: /mem2reg/ })
    .first()
    .click();
  await expect(page.getByLabel("Passes shown")).toHaveText("mem2reg");

  await app.block("body").locator(".label").click();
  await expect(history).toContainText("dce edited 1 instruction");

  await app.button("%n").click();
  await expect(app.line("icmp slt").locator(".use")).toHaveText("%n");
});

test("a click in the editor selects in the picture", async ({ app }) => {
  await app.editor.getByText("%more").first().click();
  await expect(app.picture.locator(".line.selected")).toContainText("icmp slt");
});

test("the selected block stays put while one steps through the passes", async ({ app, page }) => {
  await app.block("done").locator(".label").click();
  const corner = await app.corner("done");
  const layouts = new Set();
  for (const pass of ["mem2reg", "sccp", "simplifycfg", "dce"]) {
    await page.keyboard.press("]");
    await expect(page.getByLabel("Passes shown")).toHaveText(pass);
    await app.settled();
    await expect(app.block("done")).toHaveClass(/selected/);
    expect(await app.corner("done")).toEqual(corner);
    layouts.add(await app.block("done").getAttribute("transform"));
  }
  expect(layouts.size).toBeGreaterThan(1);
});
