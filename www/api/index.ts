// The package's API, for browsers and bundlers.

import initialise, { connectReaders } from "../../web/pkg/passlens_web.js";
import { Passlens } from "./passlens.js";
import { askReaders } from "./readers.js";

export type * from "./types.js";
export type { Passlens };
export { PasslensError } from "./passlens.js";

let loading: Promise<unknown> | undefined;

/** Loads the engine, once. `wasm` is where it is, if that is not beside this module. */
export async function load(wasm?: string | URL | Uint8Array<ArrayBuffer>): Promise<Passlens> {
  const beside = () => new URL("../../web/pkg/passlens_web_bg.wasm", import.meta.url);
  loading ??= initialise({ module_or_path: wasm ?? beside() });
  await loading.catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  connectReaders(askReaders);
  return new Passlens();
}
