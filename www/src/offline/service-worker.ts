// Keeps one whole release of the site for use offline.
//
// A new release is fetched beside the old one and checked against its hashes. It takes over only
// when no page uses the old one, or when the user asks, so no page ever mixes two.

/** Put in by the build: the release's name, and each file with its hash. */
declare const RELEASE: { name: string; files: Record<string, string> };

/** The DOM's types and a worker's cannot be loaded together, so this has what is used of the latter. */
interface Scope {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
}

interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as Scope;
const { scope } = worker.registration;
/** Several copies of the site can share an origin, and with it their caches. */
const prefix = `passlens ${scope} `;
const cacheName = prefix + RELEASE.name;

worker.addEventListener("install", (event) => {
  const requests = Object.entries(RELEASE.files).map(
    ([file, integrity]) => new Request(scope + file, { integrity, cache: "no-cache" }),
  );
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));

worker.addEventListener("message", (event) => event.waitUntil(worker.skipWaiting()));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  const file = address.slice(scope.length) || "index.html";
  if (!address.startsWith(scope) || !Object.hasOwn(RELEASE.files, file)) return;
  event.respondWith(cached(file).then((found) => found ?? fetch(event.request)));
});

async function cached(file: string): Promise<Response | undefined> {
  const found = await caches.match(scope + file, { cacheName, ignoreVary: true });
  // A host may redirect index.html to its folder, and a redirected response cannot answer a navigation.
  return found?.redirected ? new Response(found.body, found) : found;
}

async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter(
    (name) => name.startsWith(prefix) && name !== cacheName,
  );
  await Promise.all(others.map((name) => caches.delete(name)));
}

export {};
