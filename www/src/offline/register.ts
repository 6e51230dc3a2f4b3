// The page's side of working offline.

/** `onRelease` is called once a newer release is ready, with the way to switch to it. */
export async function workOffline(onRelease: (reload: () => void) => void): Promise<void> {
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  // Where it is not allowed, the site simply needs the network.
  const registration = await serviceWorker.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  const offer = () => {
    if (!registration.active || !registration.waiting) return;
    onRelease(() => {
      const { waiting } = registration;
      if (!waiting) location.reload();
      waiting?.addEventListener(
        "statechange",
        () => waiting.state === "activated" && location.reload(),
      );
      waiting?.postMessage("take over");
    });
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}
