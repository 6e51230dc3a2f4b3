// The module that reads the languages which are only drawn. It is loaded only for those who use one.

import initialise, { answer, initSync } from "../../web/pkg/passlens_readers.js";
import type { Wasm } from "./prover.js";

let isLoaded = false;
let readModule: (() => Uint8Array<ArrayBuffer>) | undefined;
let wasMissed = false;

export async function loadReaders(wasm?: Wasm): Promise<void> {
  await initialise(wasm === undefined ? undefined : { module_or_path: wasm });
  isLoaded = true;
}

/** Where files can be read without waiting, the first text that needs the module loads it. */
export function loadReadersAtFirstUse(read: () => Uint8Array<ArrayBuffer>): void {
  readModule = read;
}

export function askReaders(request: Uint8Array): Uint8Array | undefined {
  if (!isLoaded && readModule) {
    initSync({ module: readModule() });
    isLoaded = true;
  }
  wasMissed ||= !isLoaded;
  return isLoaded ? answer(request) : undefined;
}

/** Whether a request has gone unanswered since this was last asked. */
export function takeMiss(): boolean {
  const missed = wasMissed;
  wasMissed = false;
  return missed;
}
