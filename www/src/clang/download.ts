// Fetches clang from the site's own origin, and keeps it for later visits.

import { clangFiles, clangFolder, clangMegabytes, servedName } from "./release";

/** Each file as it is served, by its own name. */
export type ClangFiles = Record<string, Blob>;

/** The site was built without clang. */
export class MissingClang extends Error {}

const base = new URL(clangFolder, document.baseURI).href;
const cachePrefix = `clang ${new URL(".", document.baseURI).href}`;
const cacheName = `clang ${base}`;

/** Nothing unless an earlier visit has left all of it. It makes no request. */
export async function keptClang(): Promise<ClangFiles | undefined> {
  const [cache, files] = [await openCache(), {} as ClangFiles];
  for (const file of Object.keys(clangFiles)) {
    const found = await cache?.match(base + servedName(file));
    if (!found) return undefined;
    files[file] = await found.blob();
  }
  return files;
}

/** `onProgress` gets a number from 0 to 1. */
export async function downloadClang(
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<ClangFiles> {
  const [cache, files] = [await openCache(), {} as ClangFiles];
  let bytes = 0;
  const count = (piece: Uint8Array, stream: TransformStreamDefaultController<Uint8Array>) => {
    onProgress(Math.min(1, (bytes += piece.length) / (clangMegabytes * 1e6)));
    stream.enqueue(piece);
  };
  for (const file of Object.keys(clangFiles)) {
    const address = base + servedName(file);
    const { ok, status, headers, body } = await fetch(address, { signal });
    // Some hosts answer any address with the page.
    if (status === 404 || headers.get("Content-Type")?.includes("html")) throw new MissingClang();
    if (!ok) throw new Error(`the server answered with ${status}`);
    const blob = await new Response(
      body?.pipeThrough(new TransformStream({ transform: count })),
    ).blob();
    files[file] = blob;
    // With storage full, it serves for this visit.
    await cache?.put(address, new Response(blob)).catch(() => undefined);
  }
  if (cache) await forget((name) => name !== cacheName);
  return files;
}

/** For when what was kept turns out to be damaged. */
export async function forgetClang(): Promise<void> {
  if (await openCache()) await forget(() => true);
}

async function forget(isUnwanted: (name: string) => boolean): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(`${cachePrefix}clang/`));
  await Promise.all(names.filter(isUnwanted).map((name) => caches.delete(name)));
}

/** A site that is served without TLS has none, and storage may be blocked. */
async function openCache(): Promise<Cache | undefined> {
  return "caches" in self ? caches.open(cacheName).catch(() => undefined) : undefined;
}
