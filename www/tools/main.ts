// What `npm start`, `npm run build`, `npm run dev` and `npm test` do.

import { createServer } from "vite";
import { serve } from "../api/server";
import { buildApi, buildEngine, buildSite, site } from "./build";
import { announce, Refusal } from "./shell";
import { test } from "./test";
import { wasmEnvironment } from "./toolchain";

const [task, ...args] = process.argv.slice(2);
try {
  if (task === "test") await test(args);
  else if (task === "dev") await develop();
  else {
    buildEngine("wasm", wasmEnvironment());
    await buildSite();
    if (task === "start") await start();
    else buildApi();
  }
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}

async function start(): Promise<void> {
  const { PORT } = process.env;
  announce(`Passlens is at ${await serve(PORT ? Number(PORT) : undefined)} (Ctrl+C stops it)`);
}

async function develop(): Promise<void> {
  buildEngine("wasm-dev", wasmEnvironment());
  const server = await createServer({ root: site, server: { fs: { allow: [".."] } } });
  await server.listen();
  server.printUrls();
}
