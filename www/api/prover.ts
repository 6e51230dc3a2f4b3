// The prover's own module, which is loaded only for those who check.

import initialise, { initSync, prove as proveLoaded } from "../../web/pkg/passlens_prover.js";
import type { Obligation, Proof } from "../../web/pkg/passlens_prover.js";
import { LazyModule } from "./lazy-module.js";

const address = new URL("../../web/pkg/passlens_prover_bg.wasm", import.meta.url);
export const proverModule = new LazyModule(address, initialise, initSync);

export function prove(obligation: Obligation): Proof {
  if (!proverModule.ensureLoaded()) return { abandoned: "loadProver() has not been called" };
  return proveLoaded(obligation);
}
