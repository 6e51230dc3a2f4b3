import { expect, folding, test } from "./playground";

test("opens on an example whose diff is all in view", async ({ app, page }) => {
  await expect(app.block("log")).toHaveAttribute("data-status", "removed");
  for (const block of await app.picture.locator("g[data-block]").all()) {
    await expect(block).toBeInViewport({ ratio: 0.95 });
  }
  await expect(app.line("call void @print")).toBeVisible();
  await expect(page.getByText("our own, named after their LLVM counterparts")).toBeVisible();
});

test("the picture follows pasted and typed text", async ({ app, page }) => {
  await app.paste(folding("f"));
  await expect(app.line("ret").locator("tspan.new")).toHaveText("42");
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.type("00");
  await expect(app.line("ret").locator("tspan.new")).toHaveText("240");
});

test("an error is marked where it is, and the last good picture stays", async ({ app, page }) => {
  const corner = await app.corner("loop");
  // The characters before the error take more bytes than code units.
  await app.paste(`; größer 😀😀\n${folding("f").replace("ret i32 %sum", "ret i32 %missing")}`);
  await expect(page.getByRole("alert")).toContainText("Line 5");
  await expect(page.locator(".cm-lintRange-error").first()).toHaveText("%missing");
  await expect(app.picture.locator("svg")).toHaveCSS("opacity", "0.38");
  expect(await app.corner("loop")).toEqual(corner);

  await app.button("Draw it anyway").click();
  await expect(app.block("start")).toContainText("%missing");

  await app.paste(folding("f"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(app.picture.locator("svg")).toHaveCSS("opacity", "1");
});

const windowsText = `\ufeff${folding('"größe"').replaceAll("\n", "\r\n")}`;
for (const encoding of ["utf8", "utf16le"] as const) {
  test(`opens a ${encoding} file with a byte-order mark and CRLF`, async ({ app, page }) => {
    await app.open("saved.ll", Buffer.from(windowsText, encoding));
    await expect(app.line("ret").locator("tspan.new")).toHaveText("42");
    await expect(app.button("Function")).toContainText("größe");
    await expect(page.getByRole("list", { name: "Problems" })).toHaveCount(0);
  });
}

test("a file dropped on the editor replaces the text", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.ll"));
    return transfer;
  }, folding("dropped"));
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.button("Function")).toHaveText("@dropped");
  await expect(app.editor).not.toContainText("@sum");
});

test("a file past the limit is refused, and the text stays", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const piece = new Blob([new Uint8Array(2 ** 20)]);
    transfer.items.add(new File(Array(1100).fill(piece), "huge.ll"));
    return transfer;
  });
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText("huge.ll has 1100 MiB; the limit is");
  await expect(app.editor).toContainText("@sum");
});

test("every example changes something, and undo brings the text back", async ({ app, page }) => {
  test.slow();
  await app.button("Examples").click();
  const count = Number(await page.getByRole("option").first().getAttribute("aria-setsize"));
  await page.keyboard.press("Escape");
  expect(count).toBeGreaterThan(8);

  for (let index = 0; index < count; index++) {
    await app.editor.press("ControlOrMeta+a");
    await page.keyboard.press("Delete");
    await expect(page.getByText("There is no function to draw yet")).toBeVisible();
    await app.button("Examples").click();
    await expect(page.getByRole("combobox", { name: "Search examples" })).toBeFocused();
    for (let step = 0; step < index; step++) await page.keyboard.press("ArrowDown");
    // Those of other compilers have tests of their own.
    const chosen = await page.locator("[role=option][aria-selected=true]").innerText();
    const isOurs = !/clang|gcc|rustc|-opt/.test(chosen);
    await page.keyboard.press(isOurs ? "Enter" : "Escape");
    if (!isOurs) continue;
    await expect(app.picture.locator("g[data-block]").first()).toBeAttached();
    await expect(page.locator(".pass.whole").or(app.verdict)).toContainText(/\d|Proved/);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }

  await app.paste(folding("mine"));
  await app.pick("Examples", "Into SSA");
  await expect(app.button("Function")).toHaveText("@collatz");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.button("Function")).toHaveText("@mine");
});

test("markup in names stays text everywhere", async ({ app, page }) => {
  const name = '"<img src=x onerror=alert(1)>"';
  await app.paste(folding(name).replace("start", name).replaceAll("%sum", '%"</text><b>&"'));
  await expect(app.picture).toContainText("</text><b>&");
  await expect(app.button("Function")).toContainText("<img src=x");
  await app.line("add i32").click({ position: { x: 30, y: 8 } });
  await expect(page.getByRole("complementary", { name: "History" })).toContainText("<b>&");
  for (const view of ["Calls", "Trace", "Text"]) {
    await app.view(view);
    await expect(page.getByRole("tabpanel")).toContainText("<img src=x");
    await expect(page.locator("main img[src=x]")).toHaveCount(0);
  }
});
