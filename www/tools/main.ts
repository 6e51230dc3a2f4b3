// What the scripts of package.json do.

import path from "node:path";
import { createServer } from "vite";
import { serve } from "../api/server";
import { buildAll, buildEngine, buildSite, site } from "./build";
import { addClang } from "./clang";
import { announce, inBackground, Refusal, root, run } from "./shell";
import { test } from "./test";

const dist = path.join(site, "dist");
const [task, ...args] = process.argv.slice(2);
try {
  if (task === "test") await test(args);
  else if (task === "dev") await develop();
  else if (task === "start") await start();
  else if (task === "prepare") prepare();
  else if (task === "clang")
    addClang(args[0] ? path.resolve(process.env.INIT_CWD ?? "", args[0]) : dist);
  else await buildAll();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}

async function start(): Promise<void> {
  buildEngine("wasm");
  await buildSite();
  const { PORT } = process.env;
  announce(`Passlens is at ${await serve(PORT ? Number(PORT) : undefined)} (Ctrl+C stops it)`);
  // The page works without it, so it is not waited for.
  void inBackground("tsx", ["www/tools/main.ts", "clang"]);
}

/** npm calls this to make the package, and also after an install in the checkout, which needs none. */
function prepare(): void {
  const { npm_command: command = "", INIT_CWD: origin = "" } = process.env;
  const isInCheckout = (origin + path.sep).startsWith(root + path.sep);
  if (isInCheckout && ["ci", "install"].includes(command)) return;
  // `npm pack --json` writes its result on standard output.
  run("tsx", ["www/tools/main.ts", "build"], { stdio: ["inherit", process.stderr.fd, "inherit"] });
}

async function develop(): Promise<void> {
  buildEngine("wasm-dev");
  const server = await createServer({ root: site, server: { fs: { allow: [".."] } } });
  await server.listen();
  server.printUrls();
}
