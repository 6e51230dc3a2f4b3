// The engine reads the worker's clock in every slice, so breaking the clock breaks a slice.

import { expect, folding, test } from "./playground";

// With 128 MiB instead of 4 GiB, the engine runs out of memory quickly.
test.use({
  launchOptions: [
    ({ launchOptions }, use) => {
      const args = [...(launchOptions.args ?? []), "--js-flags=--wasm-max-mem-pages=2048"];
      return use({ ...launchOptions, args });
    },
    { scope: "worker" },
  ],
});

test("when memory runs out, the page says so and keeps the text", async ({ app, page }) => {
  const first = app.engineWorkers()[0];
  const huge = `define void @huge() {\n${"ret void\n".repeat(800_000)}}\n`;
  await app.open("huge.ll", Buffer.from(huge));
  await expect(page.getByRole("alert")).toContainText("ran out of memory");
  await expect(app.editor).toContainText("@huge");

  await app.paste(folding("small"));
  await expect(app.block("start")).toHaveAttribute("data-status", "changed");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(app.engineWorkers()).toHaveLength(1);
  expect(app.engineWorkers()).not.toContain(first);
});

test("five hundred edits do not grow the engine's memory", async ({ app }) => {
  test.setTimeout(900_000);
  const worker = app.engineWorkers()[0];
  // Strings come out of the engine as views of its memory.
  const memory = await worker.evaluateHandle(() => {
    const [seen, decoder] = [{ bytes: 0 }, new TextDecoder()];
    const decode = decoder.decode.bind(decoder);
    TextDecoder.prototype.decode = (view?: Uint8Array<ArrayBuffer>) => {
      seen.bytes = view?.buffer.byteLength ?? seen.bytes;
      return decode(view);
    };
    return seen;
  });
  const others = Array.from({ length: 30 }, (_, at) => folding(`other${at}`)).join("");
  const edit = async (from: number, to: number) => {
    for (let number = from; number < to; number++) {
      await app.paste(folding("edited").replace("40", String(number)) + others);
      const drawn = app.line(`add i32 ${number}, 2`);
      await expect.poll(() => drawn.count(), { intervals: [20] }).toBe(1);
    }
    return memory.evaluate(({ bytes }) => bytes);
  };
  const warm = await edit(1000, 1030);
  expect(warm).toBeGreaterThan(2 ** 20);
  // How far the checks get between two edits varies, and with it the peak, by a page of 64 kB.
  expect(await edit(1030, 1530)).toBeLessThanOrEqual(warm + 2 * 2 ** 16);
  expect(app.engineWorkers()).toEqual([worker]);
});

test("after a trap the text is kept, and a new worker takes over", async ({ app, page }) => {
  await app.paste(folding("mine"));
  await expect(app.block("start")).toHaveAttribute("data-status", "changed");
  await app.engineWorkers()[0].evaluate(() => {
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
  await app.engineWorkers()[0].evaluate(() => {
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
  await app.engineWorkers()[0].evaluate(() => {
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
