// A state in the fragment of an address: `#v1.`, then its JSON as zlib data in base64url.

import { completeState, formatVersion } from "./state";
import type { PartialState, State } from "./state";
import { collect } from "./streams";

/** Half of what Firefox takes as an address. */
const mostCharacters = 500_000;
/** Far more than IR compresses to, so that only a crafted link is stopped. */
const mostUnpackedBytes = 64 << 20;

/** Its message is for the user. */
export class LinkError extends Error {}

export function isLink(fragment: string): boolean {
  return /^#v\d/.test(fragment);
}

export async function toFragment(state: PartialState): Promise<string> {
  const packing = new Blob([JSON.stringify(state)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = await collect(packing, (mostCharacters * 3) / 4);
  if (!bytes) {
    throw new LinkError(
      `This is too much for a link, whose limit is ${mostCharacters.toLocaleString("en")} characters. ` +
        "Share one function, or send the file.",
    );
  }
  const binary = Array.from(new Uint8Array(await bytes.arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  const digits = btoa(binary.join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  return `#v${formatVersion}.${digits}`;
}

export async function fromFragment(fragment: string): Promise<State> {
  const [, version, digits = ""] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > formatVersion) {
    throw new LinkError("This link was made by a newer Passlens. Reload, or open it in that one.");
  }
  const tooLarge = new LinkError(
    "This link holds more than the limit for a link, and was not opened.",
  );
  if (digits.length > mostCharacters) throw tooLarge;
  try {
    const binary = atob(digits.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]);
    const json = await collect(
      packed.stream().pipeThrough(new DecompressionStream("deflate")),
      mostUnpackedBytes,
    );
    if (json) return completeState(JSON.parse(await json.text()));
  } catch {
    throw new LinkError("This link is damaged. It may have been cut short on its way to you.");
  }
  throw tooLarge;
}
