// The download: the pieces of the site's engine, and the modules.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../www/tools/shell";

export function measureSize(): void {
  const kilobytes = (bytes: Buffer) => Math.round(bytes.length / 1000);
  const rows: Record<string, object> = {};
  for (const folder of ["web/parts", "web/pkg"]) {
    for (const name of readdirSync(path.join(root, folder)).filter((it) => it.endsWith(".wasm"))) {
      const wasm = readFileSync(path.join(root, folder, name));
      rows[name] = { "kB gzip": kilobytes(gzipSync(wasm, { level: 9 })), kB: kilobytes(wasm) };
    }
  }
  console.table(rows);
}
