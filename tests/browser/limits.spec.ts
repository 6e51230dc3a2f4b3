// Past a limit, the page names it and keeps working.

import { expect, folding, test } from "./playground";

test("a graph past the limit is not drawn, and the others are", async ({ app }) => {
  const huge = `define void @huge() {\n${"ret void\n".repeat(100_001)}}\n`;
  await app.pipelineText.fill("dce");
  await app.open("huge.ll", Buffer.from(huge + `define void @small() {\nonly:\nret void\n}\n`));
  await expect(app.page.getByText("Not drawn")).toContainText(
    "100001 blocks, and the limit for a picture is 100000",
    { timeout: 60_000 },
  );
  await app.pick("Function", "small");
  await expect(app.block("only")).toBeVisible();
});

test("nesting past the limit is an error at its line", async ({ app, page }) => {
  await app.paste(`${folding("f")}@g = global ${"[1 x ".repeat(50_000)}`);
  await expect(page.getByRole("alert")).toContainText(/Line 6: .* 200 levels deep/);
});
