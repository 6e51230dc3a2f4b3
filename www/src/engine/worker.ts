// Holds the sessions of the engine and answers one request at a time.

import load, { onPanic, Session } from "../../../web/pkg/passlens_web";
import type { Reply, Request } from "./protocol";

/** A trap itself says only "unreachable", so the engine reports the cause just before. */
let panic: string | undefined;

load().then(() => {
  onPanic((message) => (panic = message));
  const sessions = new Map<number, Session>();
  self.onmessage = ({ data: { session: id, method, args } }: MessageEvent<Request>) => {
    try {
      const session = sessions.get(id) ?? new Session();
      if (method === "free") sessions.delete(id);
      else sessions.set(id, session);
      const value = (session[method] as (...args: unknown[]) => unknown).apply(session, args);
      reply({ kind: "result", value });
    } catch (error) {
      if (error instanceof Error && error.name === "Refusal")
        reply({ kind: "refusal", message: error.message });
      else fail(error);
    }
  };
  reply({ kind: "ready" });
}, fail);

function fail(error: unknown): void {
  // Rust traps without a panic only when it cannot allocate.
  const isExhausted =
    error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  const exhausted = "It ran out of memory. Try a smaller module, or fewer passes.";
  reply({ kind: "trap", message: panic ?? (isExhausted ? exhausted : String(error)) });
}

function reply(message: Reply): void {
  self.postMessage(message);
}
