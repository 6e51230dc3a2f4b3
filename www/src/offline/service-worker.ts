// Keeps one whole release of the site for use offline.
//
// A new release is fetched beside the old one and checked against its hashes. It takes over only
// when no page uses the old one, or when the user asks, so no page ever mixes two.

/** Put in by the build: the release's name, each file with its hash, and those that wait for their use. */
declare const RELEASE: { name: string; files: Record<string, string>; onUse: string[] };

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
  event.waitUntil(keep(Object.keys(RELEASE.files).filter((file) => !RELEASE.onUse.includes(file))));
});

worker.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));

worker.addEventListener("message", (event) => event.waitUntil(worker.skipWaiting()));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  const file = address.slice(scope.length) || "index.html";
  if (!address.startsWith(scope) || !Object.hasOwn(RELEASE.files, file)) return;
  event.respondWith(answer(file).then((found) => found ?? fetch(event.request)));
});

async function answer(file: string): Promise<Response | undefined> {
  const found = await cached(file);
  if (found || !RELEASE.onUse.includes(file)) return found;
  // With storage full, the network still answers.
  await keep([file]).catch(() => undefined);
  return cached(file);
}

async function keep(files: string[]): Promise<void> {
  const request = (file: string) =>
    new Request(scope + file, { integrity: RELEASE.files[file] ?? "", cache: "no-cache" });
  await (await caches.open(cacheName)).addAll(files.map(request));
}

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
