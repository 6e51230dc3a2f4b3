// Serves the built site on this machine.

import { once } from "node:events";
import { createServer } from "node:http";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { SharedFiles } from "./files.js";

const usualPort = 4173;

/**
 * Without a port it takes the usual one, or any other if that is taken. It gives the address at
 * which the page opens `paths`.
 */
export async function serve(port: number | undefined, paths: string[] = []): Promise<string> {
  const shared = paths.length > 0 ? new SharedFiles(paths) : undefined;
  const site = sirv(fileURLToPath(new URL("../dist", import.meta.url)), { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (shared && request.url?.startsWith("/files/")) {
      shared.answer(request, response).catch(() => response.destroy());
      return;
    }
    // A page on another origin may load passlens.js.
    response.setHeader("Access-Control-Allow-Origin", "*");
    site(request, response);
  });
  await listen(server, port ?? usualPort).catch((error: unknown) => {
    if (port !== undefined) throw error;
    return listen(server, 0);
  });
  const query = shared ? `?files=${shared.key}` : "";
  return `http://localhost:${(server.address() as AddressInfo).port}/${query}`;
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, "127.0.0.1"), "listening");
}
