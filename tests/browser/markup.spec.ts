// Whatever a name, a string or a log holds is shown as text.

import type { Page } from "@playwright/test";
import { embedding, test as hosts, view } from "./hosts";
import { expect, test } from "./playground";

const markup = "</text></svg><img src=x><u id=made>&amp;";
const ir = `@text = constant [${markup.length} x i8] c"${markup}"
declare void @use(ptr)
define internal void @"callee${markup}"() {
  call void asm sideeffect "${markup}", ""()
  ret void
}
define void @f() {
"block${markup}":
  %"slot${markup}" = alloca i8
  call void @"callee${markup}"()
  call void @use(ptr @text)
  ret void
}
`;

/** Anywhere in the document or in a shadow root. */
const made = (page: Page) => page.locator("img[src=x], #made");

test("markup in strings and remarks stays text", async ({ app, page }) => {
  await app.paste(ir);
  await app.pipelineText.fill("inline,dce");
  await app.pick("Function", "f");
  await expect(app.line("asm sideeffect")).toContainText("</svg><img");
  await app.row("inline").click();
  await expect(page.getByRole("complementary", { name: "Remarks" })).toContainText(markup);
  await expect(made(page)).toHaveCount(0);
  for (const tab of ["IR", "Trace"]) {
    await app.view(tab);
    await expect(page.getByRole("tabpanel")).toContainText(markup);
    await expect(made(page)).toHaveCount(0);
  }
  await app.paste(`define void @f() { ret i8 %"${markup}" }`);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(markup);
  await expect(made(page)).toHaveCount(0);
});

test("markup in the name of a log or of its passes stays text", async ({ app, page }) => {
  const dump = (pass: string, code: string) =>
    `*** IR Dump After ${pass} on f ***\ndefine void @f() {\nentry:\n${code}  ret void\n}\n`;
  const log = dump("First", "  %dead = add i8 1, 2\n") + dump(markup, "");
  await app.open("<u id=made>.log", Buffer.from(log));
  await page.getByRole("list", { name: "Steps" }).getByText(markup).click();
  await expect(page.getByLabel("Passes shown")).toHaveText(markup);
  await app.line("= add").getByText("add").click();
  await expect(page.getByRole("complementary", { name: "History" })).toContainText(markup);
  await expect(made(page)).toHaveCount(0);
});

hosts("markup in an embed's IR and passes stays text", async ({ page, folder, host }) => {
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const views = [
    view('passes="inline,dce" function="f"', escaped(ir)),
    view('passes="dce"', escaped(`define void @f() { ret i8 %"${markup}" }`)),
    view(`passes="dce" function="${escaped(markup)}"`),
    view(`passes="${escaped("dce<img src=x>")}"`),
  ];
  await page.setViewportSize({ width: 1000, height: 2000 });
  await page.goto(await host(folder({ "index.html": embedding(views.join("")) })));
  await expect(page.locator(".line", { hasText: "asm sideeffect" })).toContainText("</svg><img");
  await expect(page.getByRole("alert")).toContainText([markup, markup, "In the passes"]);
  await expect(made(page)).toHaveCount(0);
});
