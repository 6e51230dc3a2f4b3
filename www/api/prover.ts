// The prover's own module, which is loaded only for those who check.

import initialise, { initSync, prove as proveLoaded } from "../../web/pkg/passlens_prover.js";
import type { Obligation, Proof } from "../../web/pkg/passlens_prover.js";

export type Wasm = string | URL | Uint8Array<ArrayBuffer>;

let isLoaded = false;
let readModule: (() => Uint8Array<ArrayBuffer>) | undefined;

export async function loadProver(wasm?: Wasm): Promise<void> {
  await initialise(wasm === undefined ? undefined : { module_or_path: wasm });
  isLoaded = true;
}

/** Where files can be read without waiting, the first proof loads the module by itself. */
export function loadProverAtFirstUse(read: () => Uint8Array<ArrayBuffer>): void {
  readModule = read;
}

export function prove(obligation: Obligation): Proof {
  if (!isLoaded && readModule) {
    initSync({ module: readModule() });
    isLoaded = true;
  }
  return isLoaded ? proveLoaded(obligation) : { abandoned: "loadProver() has not been called" };
}
