// What an embedded view has for teaching.

import { readFileSync } from "node:fs";
import path from "node:path";
import { embedding, expect, root, site, test, view } from "./hosts";

test("a recorded log has a stepper, overlays and its source, and is shown whole", async ({
  page,
  folder,
  host,
}) => {
  const body =
    '<passlens-view src="sum.log" step="sroa" source overlay="dominators"></passlens-view>';
  const log = readFileSync(path.join(root, "docs/sum.log"));
  await page.goto(await host(folder({ "index.html": embedding(body), "sum.log": log })));
  const [shown, picture] = [page.getByLabel("Passes shown"), page.locator(".viewport")];
  await expect(shown).toContainText("SROAPass");
  await expect(page.getByLabel("Overlay")).toHaveValue("dominators");
  await expect(page.locator(".caption")).toContainText(/dominat/i);

  const line = page.getByRole("button", { name: /total \+= values/ });
  await line.click();
  await expect(line).toHaveAttribute("aria-pressed", "true");

  const isWhole = async () => {
    const [frame, graph] = [
      await picture.boundingBox(),
      await picture.locator("g[data-block]").last().boundingBox(),
    ];
    return frame !== null && graph !== null && graph.y + graph.height <= frame.y + frame.height;
  };
  await expect.poll(isWhole).toBe(true);
  await page.getByRole("button", { name: "Previous pass" }).click();
  await expect(shown).toContainText("SimplifyCFGPass");
});

test("our passes are stepped through only where the host asks for that", async ({
  page,
  folder,
  host,
}) => {
  const body = view('passes="dce,simplifycfg" steps') + view('passes="dce"');
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  const [first, second] = await page.locator("passlens-view").all();
  await first.getByRole("button", { name: "Next pass" }).click();
  await expect(first.getByLabel("Passes shown")).toHaveText("dce 1 of 2");
  await expect(first.locator('g[data-block="next"]')).toHaveAttribute("data-status", "same");
  await expect(second.locator('g[data-block="next"]')).toBeVisible();
  await expect(second.getByRole("group", { name: "Steps" })).toBeHidden();
  await expect(second.getByLabel("Overlay")).toBeHidden();
});

test("each view of the tutorial opens on the pass that its text is about", async ({ page }) => {
  await page.goto(`${site()}manual/tutorial.html`);
  const passes = ["SROAPass", "SROAPass", "LoopRotatePass", "LoopVectorizePass"];
  for (const [index, pass] of passes.entries()) {
    const one = page.locator("passlens-view").nth(index);
    await one.evaluate((element) => element.scrollIntoView());
    await expect(one.getByLabel("Passes shown")).toContainText(pass);
  }
  const vectorised = page.locator('g[data-block="vector.body"]');
  await expect(vectorised).toHaveCount(1);
  await expect(vectorised).toHaveAttribute("data-status", "added");
});
