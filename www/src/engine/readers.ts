// The module that reads the languages which are only drawn. It loads at the engine's first request.

import { answer, initSync } from "../../../web/pkg/passlens_readers";
import address from "../../../web/pkg/passlens_readers_bg.wasm?url";

let isLoaded = false;

export function askReaders(request: Uint8Array): Uint8Array {
  if (!isLoaded) initSync({ module: fetchModule() });
  isLoaded = true;
  return answer(request);
}

/** The engine asks in the middle of a call and cannot wait for a promise. A worker may block. */
function fetchModule(): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(address, import.meta.url), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // Its status is then 0.
  }
  if (request.status !== 200) throw new LoadError();
  return request.response as ArrayBuffer;
}

class LoadError extends Error {
  override toString(): string {
    return "The reader of this language could not be fetched. It needs the network once.";
  }
}
