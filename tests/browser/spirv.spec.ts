import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { withSpirvTools } from "../../www/tools/toolchain";
import { embedding, test as hosts, root } from "./hosts";
import { expect, test } from "./playground";

const shader = readFileSync(path.join(root, "www/src/examples/shader-return.spvasm"), "utf8");

/** With the names that a compiler would leave in. */
function assemble(text: string): Buffer {
  const names = ["factor", "found", "product"].map((name) => `OpName %${name} "${name}"\n`);
  const input = text.replace("OpDecorate", `${names.join("")}OpDecorate`);
  const args = ["--target-env", "vulkan1.0", "-", "-o", "-"];
  return execFileSync("spirv-as", args, { input, env: withSpirvTools() });
}

test("a pasted shader is highlighted, and drawn with its structure", async ({ app, page }) => {
  await app.paste(shader);
  await app.pipelineText.fill("single-return");
  await expect(page.getByRole("region", { name: "Input" }).locator(".badge")).toHaveText("SPIR-V");
  await expect(app.block("found")).toHaveAttribute("data-status", "changed");
  const line = app.editor.locator(".cm-line", { hasText: "%answer =" });
  await expect(line.locator(".token-opcode")).toHaveText("OpFunctionCall");
  await expect(line.locator(".token-type")).toHaveText("%uint");
  await expect(line.locator(".token-global")).toHaveText("%factor");

  const dashes = (kind: string) => app.picture.locator(`.edge.${kind} .wire`).first();
  await expect(dashes("merge")).toHaveCSS("stroke-dasharray", "8px, 4px");
  await expect(dashes("continue")).toHaveCSS("stroke-dasharray", "0.1px, 4.5px");
  await expect(app.picture.locator('.construct.loop[data-status="same"]')).toHaveCount(2);
  await expect(app.picture.locator('.construct.loop[data-status="added"]')).toHaveCount(1);
});

test("passes and presets follow the dialect", async ({ app, page }) => {
  await app.pick("Examples", "shader that returns");
  await expect(app.button("Function")).toContainText("@factor");
  await app.pipelineText.fill("loop-rotate,dce");
  await expect(app.row("loop-rotate")).toContainText("not for SPIR-V");
  await app.row("loop-rotate").click();
  await expect(page.getByRole("complementary")).toContainText("break structured control flow");
  await app.pipelineText.fill("default");
  await expect(app.pass("inline")).toBeChecked();
  await expect(page.getByText("not for SPIR-V")).toHaveCount(0);

  await app.pick("Examples", "Into SSA");
  await app.pipelineText.fill("loop-rotate");
  await expect(app.row("loop-rotate")).toContainText(/no change|\+\d/);
});

test("a dropped binary is shown as assembly, and a bad one names its word", async ({
  app,
  page,
}) => {
  const binary = assemble(shader);
  await app.drop("cut.spv", binary.subarray(0, 36));
  await expect(page.getByRole("alert")).toContainText("cut.spv, word 7: expected the 3 words");
  await app.drop("scrambled.spv", Buffer.concat([Buffer.from("oops"), binary.subarray(4)]));
  await expect(page.getByRole("alert")).toContainText("word 0: expected the magic number");
  await expect(app.editor).toContainText("@sum");

  await app.drop("without-extension", binary);
  await expect(app.editor).toContainText('OpName %found "found"');
  await expect(app.block("found")).toHaveCount(1);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("two binaries are compared", async ({ app, page }) => {
  await app.button("Compare").click();
  const side = (name: string) => page.getByRole("textbox", { name });
  await app.drop("old.spv", assemble(shader), side("Before"));
  await app.drop("new.spv", assemble(shader.replace("%i %j\n", "%j %j\n")), side("After"));
  await expect(app.line("%product = OpIMul")).toHaveAttribute("data-status", "changed");
  await expect(app.picture).toHaveAccessibleName(/Instructions: 1 changed/);
});

test("a graph is a dataflow diff, with shapes on its edges", async ({ app }) => {
  await app.pick("Examples", "graph of tensors");
  for (const name of ["peak", "shifted", "gate_again", "scaled_again"]) {
    await expect(app.block(name)).toHaveAttribute("data-status", "removed");
  }
  await expect(app.picture.locator(".edge text", { hasText: "16×1" }).first()).toBeVisible();
  const tops = async (text: string) => {
    const nodes = await app.picture.locator("g[data-block]", { hasText: text }).all();
    return Promise.all(nodes.map(async (node) => (await node.boundingBox())?.y ?? NaN));
  };
  const [inputs, outputs, all] = [await tops("Input"), await tops("SetOutput"), await tops("%")];
  expect(inputs).toEqual([Math.min(...all), Math.min(...all)]);
  expect(outputs).toEqual([Math.max(...all), Math.max(...all)]);
});

hosts("the embed loads a binary", async ({ page, folder, host }) => {
  const binary = assemble(shader);
  const views = ["good", "cut"].map(
    (name) => `<passlens-view src="${name}.spv" passes="single-return,dse"></passlens-view>`,
  );
  const files = { "good.spv": binary, "cut.spv": binary.subarray(0, 36) };
  await page.goto(await host(folder({ ...files, "index.html": embedding(views.join("")) })));
  await expect(page.locator('g[data-block="found"]')).toHaveAttribute("data-status", "changed");
  await expect(page.getByTitle(/does not apply to SPIR-V/)).toHaveText("dse");
  await expect(page.getByRole("alert")).toContainText("cut.spv, word 7");
});

test("a SPIR-V result is exported as a binary", async ({ app, page }) => {
  await app.button("Export").click();
  await expect(page.getByRole("button", { name: /^SPIR-V/ })).toHaveCount(0);
  await page.keyboard.press("Escape");
  await app.pick("Examples", "A shader that returns early");
  await expect(app.button("Function")).toContainText("factor");
  const text = readFileSync(await (await app.export("IR")).path(), "utf8");
  const download = await app.export("SPIR-V");
  expect(download.suggestedFilename()).toBe("result.spv");
  const assembly = execFileSync("spirv-dis", [await download.path()], {
    encoding: "utf8",
    env: withSpirvTools(),
  });
  expect(assembly.match(/OpLabel/g)).toEqual(text.match(/OpLabel/g));
});
