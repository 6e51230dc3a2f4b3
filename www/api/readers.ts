// The module that reads the languages which are only drawn. It is loaded only for those who use one.

import initialise, { answer, initSync } from "../../web/pkg/passlens_readers.js";
import { LazyModule } from "./lazy-module.js";

const address = new URL("../../web/pkg/passlens_readers_bg.wasm", import.meta.url);
export const readersModule = new LazyModule(address, initialise, initSync);

let wasMissed = false;

export function askReaders(request: Uint8Array): Uint8Array | undefined {
  if (readersModule.ensureLoaded()) return answer(request);
  wasMissed = true;
  return undefined;
}

/** Whether a request has gone unanswered since this was last asked. */
export function takeMiss(): boolean {
  const missed = wasMissed;
  wasMissed = false;
  return missed;
}
