// Holds the sessions of the engine and answers one request at a time.

import first from "../../../web/parts/engine.wasm?url";
import load, {
  connectParts,
  connectReaders,
  onPanic,
  Session,
} from "../../../web/pkg/passlens_web";
import { askReaders, loadPart } from "./lazy-modules";
import type { Handle, Reply, Request } from "./protocol";

/** A trap itself says only "unreachable", so the engine reports the cause just before. */
let panic: string | undefined;

load({ module_or_path: new URL(first, import.meta.url) }).then((exports) => {
  onPanic((message) => (panic = message));
  connectParts((part) => loadPart(part, exports));
  connectReaders(askReaders);
  const sessions = new Map<number, Session>();
  const open = (id: number) => {
    const session = sessions.get(id) ?? new Session();
    sessions.set(id, session);
    return session;
  };
  self.onmessage = ({ data: { session: id, method, args } }: MessageEvent<Request>) => {
    try {
      const session = open(id);
      if (method === "free") sessions.delete(id);
      const given = args.map((each) => (isHandle(each) ? open(each.session) : each));
      const value = (session[method] as (...args: unknown[]) => unknown).apply(session, given);
      reply({ kind: "result", value });
    } catch (error) {
      if (error instanceof Error && error.name === "Refusal")
        reply({ kind: "refusal", message: error.message });
      else fail(error);
    }
  };
  reply({ kind: "ready" });
}, fail);

function isHandle(argument: unknown): argument is Handle {
  return typeof argument === "object" && argument !== null && "session" in argument;
}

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
