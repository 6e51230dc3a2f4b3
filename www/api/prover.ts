// The prover's own module, which is loaded only for those who check.

import initialise, { initSync, prove as proveLoaded } from "../../web/pkg/passlens_prover.js";
import type { Obligation, Proof } from "../../web/pkg/passlens_prover.js";
import { LazyModule } from "./lazy-module.js";

export const proverModule = new LazyModule(initialise, initSync);

export function prove(obligation: Obligation): Proof {
  if (!proverModule.ensureLoaded()) return { abandoned: "loadProver() has not been called" };
  return proveLoaded(obligation);
}
