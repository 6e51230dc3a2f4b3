// Answers each obligation with a proof. Its first message, which is empty, says that it is ready.

import load, { prove } from "../../../web/pkg/passlens_prover";
import type { Obligation } from "./protocol";

load().then(() => {
  self.onmessage = ({ data }: MessageEvent<Obligation>) => self.postMessage(prove(data));
  self.postMessage(undefined);
}, reportError);
