// Answers each obligation with a proof. Its first message, which is empty, says that it is ready.

import load, { prove } from "../../../web/pkg/passlens_prover";
import address from "../../../web/pkg/passlens_prover_bg.wasm?url";
import type { Obligation } from "./protocol";

load({ module_or_path: new URL(address, import.meta.url) }).then(() => {
  self.onmessage = ({ data }: MessageEvent<Obligation>) => self.postMessage(prove(data));
  self.postMessage(undefined);
}, reportError);
