// What the engine's worker loads at first use: the parts of the engine, and the readers of the
// languages that are only drawn.

import { answer, initSync } from "../../../web/pkg/passlens_readers";
import readers from "../../../web/pkg/passlens_readers_bg.wasm?url";

const parts = import.meta.glob<string>("../../../web/parts/*-*.wasm", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

let hasReaders = false;

export function askReaders(request: Uint8Array): Uint8Array {
  if (!hasReaders) initSync({ module: fetchModule(readers, "The reader of this language") });
  hasReaders = true;
  return answer(request);
}

/** Instantiating a part puts its functions where the `first` piece looks for them. */
export function loadPart(index: number, first: object): void {
  const [, address = ""] =
    Object.entries(parts).find(([file]) => file.includes(`/${index}-`)) ?? [];
  const module = new WebAssembly.Module(fetchModule(address, "A part of it"));
  new WebAssembly.Instance(module, { first: first as WebAssembly.ModuleImports });
}

/** The engine asks in the middle of a call and cannot wait for a promise. A worker may block. */
function fetchModule(address: string, subject: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(address, import.meta.url), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // Its status is then 0.
  }
  if (request.status !== 200) throw new LoadError(subject);
  return request.response as ArrayBuffer;
}

class LoadError extends Error {
  override toString(): string {
    return `${this.message} could not be fetched. It needs the network once.`;
  }
}
