// What `npm start`, `npm run build`, `npm run dev` and `npm test` do.

import { createServer, preview } from "vite";
import { buildEngine, buildSite, site } from "./build";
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
    if (task === "start") await serve();
  }
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}

async function serve(): Promise<void> {
  const server = await preview({ root: site, preview: { port: Number(process.env.PORT ?? 4173) } });
  announce(`Passlens is at ${server.resolvedUrls?.local[0] ?? "localhost"} (Ctrl+C stops it)`);
}

async function develop(): Promise<void> {
  buildEngine("wasm-dev", wasmEnvironment());
  const server = await createServer({ root: site, server: { fs: { allow: [".."] } } });
  await server.listen();
  server.printUrls();
}
