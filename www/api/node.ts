// The package's API in Node, whose `fetch` cannot read the engine from a file.

import { readFile } from "node:fs/promises";
import { load as loadFrom } from "./index.js";
import type { Passlens } from "./index.js";

export * from "./index.js";

const engine = new URL("../../web/pkg/passlens_web_bg.wasm", import.meta.url);

export async function load(wasm?: Parameters<typeof loadFrom>[0]): Promise<Passlens> {
  return loadFrom(wasm ?? (await readFile(engine)));
}
