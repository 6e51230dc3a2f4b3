// Gives the files of the command line to the page, and tells it when they change.

import { randomUUID } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as pause } from "node:timers/promises";
import type { Manifest } from "./manifest.js";

/** Looking at them in turn also finds a file that a compiler has deleted and written anew. */
const pollMilliseconds = 250;

export class SharedFiles {
  /** Other users of this machine can reach its ports too, so the address is a secret. */
  readonly key = randomUUID();
  private readonly folder: string | undefined;

  /** It throws if a path is missing, or if a folder is not alone. */
  constructor(private readonly paths: string[]) {
    const folders = paths.filter((each) => statSync(each).isDirectory());
    if (folders.length > 0 && paths.length > 1) throw new Error("Give files, or one folder.");
    this.folder = folders[0];
  }

  /** Answers a request for `/files/KEY/changes` or `/files/KEY/INDEX`. */
  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, , key, wanted = ""] = (request.url ?? "").split("/");
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (key !== this.key || !isFromOurPage(request)) return void response.writeHead(403).end();
    if (wanted === "changes") return this.follow(response);
    const file = /^\d+$/.test(wanted) ? (await this.list())[Number(wanted)] : undefined;
    if (!file) return void response.writeHead(404).end();
    response.setHeader("Content-Type", "application/octet-stream");
    await pipeline(createReadStream(file.path), response);
  }

  /** Sends a manifest at once, and another each time that the files have changed and come to rest. */
  private async follow(response: ServerResponse): Promise<void> {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    let [sent, seen] = ["", ""];
    while (!response.closed) {
      const files = await this.list().catch(() => undefined);
      const manifest: Manifest | undefined = files && {
        folder: this.folder && path.basename(path.resolve(this.folder)),
        files: files.map((file) => ({ name: this.nameOf(file.path), version: file.version })),
      };
      const text = manifest ? JSON.stringify(manifest) : "";
      if (text && text !== sent && (text === seen || !sent)) {
        response.write(`data: ${text}\n\n`);
        sent = text;
      }
      seen = text;
      await pause(pollMilliseconds);
    }
  }

  /** Within a folder it is a path, since MLIR's tools write a tree. */
  private nameOf(file: string): string {
    return path.relative(this.folder ?? path.dirname(file), file).replaceAll(path.sep, "/");
  }

  /** It rejects while a file is missing. */
  private async list(): Promise<{ path: string; version: string }[]> {
    const { folder } = this;
    const entries = folder ? await readdir(folder, { withFileTypes: true, recursive: true }) : [];
    const inFolder = entries.filter((entry) => entry.isFile());
    const paths = folder
      ? inFolder.map(({ parentPath, name }) => path.join(parentPath, name)).sort()
      : this.paths;
    const described = paths.map(async (each) => {
      const { mtimeMs, size } = await stat(each);
      return { path: each, version: `${size} ${mtimeMs}` };
    });
    return Promise.all(described);
  }
}

/** Another site can give its own name this machine's address, and then counts as the same origin. */
function isFromOurPage({ headers, socket, method }: IncomingMessage): boolean {
  const hosts = ["localhost", "127.0.0.1"].map((name) => `${name}:${socket.localPort}`);
  const { host = "", origin = `http://${host}`, "sec-fetch-site": site = "same-origin" } = headers;
  const isSameOrigin = origin === `http://${host}` && site === "same-origin";
  return method === "GET" && hosts.includes(host) && isSameOrigin;
}
