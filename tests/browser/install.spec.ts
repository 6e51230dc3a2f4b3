// Installs the project into empty folders outside the checkout, as its users do.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { buildFolder } from "../../www/tools/toolchain";
import { expect, ir, root, test } from "./hosts";

/** Sharing compiled dependencies saves minutes. npm's own variables belong to the outer `npm test`. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_registry)|INIT_CWD)/.test(name),
    ),
  ),
  CARGO_TARGET_DIR: buildFolder,
};

function run(cwd: string, program: string, ...args: string[]) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** A new repository with the files of the checkout as they are now. */
function repository(folder: string) {
  const git = (...args: string[]) =>
    run(folder, "git", "-c", "user.name=Test", "-c", "user.email=test@localhost", ...args);
  git("init", "--quiet");
  git("--work-tree", root, "add", "--all");
  git("commit", "--quiet", "--message", "Test");
  git("checkout", "--quiet", ".");
  return pathToFileURL(folder).href;
}

const consumer = {
  "package.json": '{ "type": "module" }',
  "index.html": '<script type="module" src="./main.ts"></script>',
  "main.ts": `import { load } from "passlens";
    const passlens = await load();
    document.body.innerHTML = passlens.render(${JSON.stringify(ir)}, { passes: "simplifycfg" });`,
  "use.ts": `import { load, PasslensError, type FunctionDiff } from "passlens";
    import type {} from "passlens/element";
    export const passes = (): string => document.createElement("passlens-view").passes;
    const [passlens, ir] = [await load(), ${JSON.stringify(ir)}];
    const [diff]: FunctionDiff[] = passlens.diff(ir, { passes: "simplifycfg" });
    let line;
    try { passlens.run("define void @f() {\\n  ret i8 0\\n}", "dce"); }
    catch (error) { line = error instanceof PasslensError && error.line; }
    // @ts-expect-error -- a diff needs passes or a second text
    export const wrong = () => passlens.diff(ir, {});
    console.log(JSON.stringify({ diff, line, ir: passlens.run(ir, "dce"), svg: passlens.render(ir, { passes: "dce" }) }));`,
};

function expectWorkingApi(project: string) {
  run(
    project,
    path.join(root, "node_modules/.bin/tsc"),
    "use.ts",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  );
  expect(JSON.parse(run(project, "node", "use.js"))).toMatchObject({
    diff: {
      name: "f",
      status: "changed",
      blocks: [{ label: "entry" }, { label: "next", status: "removed", mergedInto: 0 }],
    },
    line: 2,
    ir: expect.not.stringContaining("%unused"),
    svg: expect.stringMatching(/^<svg.*data-block="entry"/s),
  });
}

// It comes first, so that it runs beside the other two, which build the same files.
test("cargo installs the command from a git URL, and packages the crate", ({ folder }) => {
  const [source, project] = [folder(), folder({ "f.ll": ir })];
  run(
    project,
    "cargo",
    "install",
    "--git",
    repository(source),
    "--locked",
    "--debug",
    "--root",
    project,
    "passlens",
  );
  expect(run(project, "bin/passlens", "diff", "f.ll", "-p", "dce", "--format", "svg")).toContain(
    'data-block="entry"',
  );
  run(source, "cargo", "package", "--package", "passlens");
});

test("the tarball gives the API for Node and bundlers, and the playground", async ({
  page,
  folder,
  host,
}) => {
  const project = folder(consumer);
  const [{ filename }] = JSON.parse(
    run(root, "npm", "pack", "--json", "--pack-destination", project),
  );
  run(project, "npm", "install", `./${filename}`);
  expectWorkingApi(project);

  await build({ root: project, logLevel: "error", build: { target: "es2022" } });
  await page.goto(await host(path.join(project, "dist")));
  await expect(page.locator('g[data-block="next"]')).toHaveAttribute("data-status", "removed");

  const server = spawn("npx", ["--no", "--", "passlens", "--port", "0"], {
    cwd: project,
    env,
    detached: true,
  });
  try {
    const [said] = await once(server.stdout, "data");
    const address = /http\S+/.exec(String(said))?.[0] ?? "";
    await page.goto(address);
    await expect(page.locator('g[data-block="loop"]')).toBeVisible();
    const markup = `<script type="module" src="${address}passlens.js"></script><passlens-view><pre>${ir}</pre></passlens-view>`;
    await page.goto(await host(folder({ "index.html": markup })));
    await expect(page.locator('g[data-block="next"]')).toBeVisible();
  } finally {
    process.kill(-Number(server.pid));
  }
});

test("a git URL gives the package", ({ folder }) => {
  const project = folder(consumer);
  // The tarball has the optimised engine. This is about the build, and is quicker without.
  const unoptimised = {
    CARGO_PROFILE_WASM_OPT_LEVEL: "0",
    CARGO_PROFILE_WASM_LTO: "off",
    CARGO_PROFILE_WASM_CODEGEN_UNITS: "16",
  };
  const args = ["install", `git+${repository(folder())}`];
  execFileSync("npm", args, { cwd: project, env: { ...env, ...unoptimised }, stdio: "pipe" });
  expectWorkingApi(project);
});
