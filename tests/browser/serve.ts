import path from "node:path";
import { preview } from "vite";

/** Serves the built site under a sub-path, as a documentation host would. */
export default async function serve() {
  const root = path.resolve(import.meta.dirname, "../../www");
  const server = await preview({ root, base: "/tools/passlens/", preview: { port: 0 } });
  process.env.PASSLENS_URL = server.resolvedUrls?.local[0];
  return () => server.close();
}
