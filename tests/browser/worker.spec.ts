// The engine reads the worker's clock in every slice, so breaking the clock breaks a slice.

import { expect, folding, test } from "./playground";

test("after a trap the text is kept, and a new worker takes over", async ({ app, page }) => {
  await app.paste(folding("mine"));
  await expect(app.block("start")).toHaveAttribute("data-status", "changed");
  await page.workers()[0].evaluate(() => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("out of memory");
    };
  });
  await app.pass("sccp").uncheck();
  await expect(page.getByRole("alert")).toContainText("out of memory");
  await expect(app.editor).toContainText("@mine");

  await app.button("Try again").click();
  await expect(app.line("add i32 40, 2")).toBeVisible();
  await expect(app.block("start")).toHaveAttribute("data-status", "same");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a slice that never ends is cut off, and the next change recovers", async ({ app, page }) => {
  await app.settled();
  await page.clock.install();
  await page.workers()[0].evaluate(() => {
    performance.now = () => {
      for (;;);
    };
  });
  await app.pass("mem2reg").uncheck();
  await expect(async () => {
    await page.clock.fastForward("02:00");
    await expect(page.getByRole("alert")).toContainText("no answer", { timeout: 200 });
  }).toPass();

  await app.pass("dce").uncheck();
  await expect(app.block("log")).toHaveAttribute("data-status", "same");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a run reports progress, and gives way to a newer one", async ({ app, page }) => {
  const many = Array.from({ length: 2000 }, (_, at) => folding(`f${at}`));
  await app.open("many.ll", Buffer.from(many.join("")));
  await expect(app.row("sccp")).toContainText("2,000 fn");
  // From here on the run takes minutes, unless it is abandoned.
  await page.workers()[0].evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => {
      for (const start = now(); now() - start < 20;);
      return now();
    };
  });
  await app.pass("dce").uncheck();
  await expect(page.getByRole("progressbar")).toContainText(/\d+%/);
  await app.pipelineText.fill("");
  await expect(app.block("start")).toHaveAttribute("data-status", "same");
  await app.settled();
});
