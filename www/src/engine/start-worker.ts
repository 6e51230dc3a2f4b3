/** A worker's script must have the page's origin, but it may import one that has another. */
export function startWorker(script: string): Worker {
  const address = new URL(script, import.meta.url);
  if (address.origin === location.origin) return new Worker(address, { type: "module" });
  const source = `import ${JSON.stringify(address.href)};`;
  const blob = new Blob([source], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(blob), { type: "module" });
}
