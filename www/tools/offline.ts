// Writes the service worker, with the list of the files that it keeps.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "vite";
import { root } from "./shell";

export async function writeServiceWorker(folder: string): Promise<void> {
  const hash = (content: string | Buffer) =>
    `sha256-${createHash("sha256").update(content).digest("base64")}`;
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const names = entries.map((entry) =>
    path.relative(folder, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"),
  );
  const kept = names
    .filter((name) => name !== "service-worker.js" && !/^(manual|clang)\//.test(name))
    .sort();
  const files = Object.fromEntries(
    kept.map((name) => [name, hash(readFileSync(path.join(folder, name)))]),
  );
  // Most visitors never need these, so they are kept from their first use on.
  const onUse = kept.filter((name) => name.includes("passlens_readers_bg"));
  const entry = path.join(root, "www/src/offline/service-worker.ts");
  await build({
    configFile: false,
    logLevel: "warn",
    define: { RELEASE: JSON.stringify({ name: hash(JSON.stringify(files)), files, onUse }) },
    build: {
      outDir: folder,
      emptyOutDir: false,
      lib: { entry, formats: ["iife"], name: "offline", fileName: () => "service-worker.js" },
    },
  });
}
