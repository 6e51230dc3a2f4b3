// Puts clang beside the built site. It is fetched and packed once, into the user's cache.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { clangFiles, clangFolder, clangPackage, servedName } from "../src/clang/release";
import { announce, Refusal, root, run } from "./shell";
import { cache } from "./toolchain";

export function addClang(site: string): void {
  const packed = path.join(cache, `clang-${clangPackage.version}`);
  if (!existsSync(packed)) pack(packed);
  const folder = path.join(site, clangFolder);
  cpSync(packed, folder, { recursive: true });
  cpSync(path.join(root, "www/clang-licences"), path.join(folder, "licences"), { recursive: true });
}

function pack(destination: string): void {
  const { name, version } = clangPackage;
  announce(`Fetching ${name} ${version} into ${destination}`);
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(`${destination}-`);
  try {
    const quiet = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"];
    run("npm", ["install", "--prefix", scratch, ...quiet, `${name}@${version}`]);
    const packed = path.join(scratch, "packed");
    mkdirSync(packed);
    for (const [file, hash] of Object.entries(clangFiles)) {
      const bytes = readFileSync(path.join(scratch, "node_modules", name, "gen", file));
      if (createHash("sha256").update(bytes).digest("hex") !== hash) {
        throw new Refusal(`${file} of ${name} is not the file that is pinned.`);
      }
      writeFileSync(path.join(packed, servedName(file)), gzipSync(bytes));
    }
    renameSync(packed, destination);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
