import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { open, readdir, readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { BATCH_FILES, SIZES_HEADER, SMALL_FILE_BYTES } from "../shared/batches.js";

const LOOPBACK = "127.0.0.1";

const BYTES = "application/octet-stream";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
};

/** Every URL path that is served, and its file. No path from a request ever reaches the disk. */
type Routes = Map<string, { file: string; type: string; batch?(length: number): string[] } | { json: unknown }>;

/** A file or a folder that the user named. */
export interface Origin {
  name: string;
  /** Where its files are. The page never learns this. */
  files: string[];
  /** For a folder, the path of each file within it. */
  paths?: string[];
}

/** Serves the page in `folder`, and these trace files, on loopback. */
export async function serveViewer(folder: string, origins: Origin[], port: number): Promise<string> {
  // Other users of this machine can reach loopback too, so the files are behind a secret path.
  const secret = randomBytes(16).toString("hex");
  const routes: Routes = new Map([...(await pageRoutes(folder)), ...fileRoutes(origins, secret)]);
  // A worker takes its policy from the header, not from the page's own tag.
  const policy = (await readFile(join(folder, "index.html"), "utf8")).match(/default-src [^"]+/)?.[0];

  const server = createServer((request, response) => {
    response.setHeader("Content-Security-Policy", `${policy}; frame-ancestors 'none'`);
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    answer(request, response, routes).catch(() => response.destroy());
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${portOf(server)}/${origins.length > 0 ? `#files=${secret}` : ""}`;
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}

async function pageRoutes(folder: string): Promise<Routes> {
  const routes: Routes = new Map();
  for (const name of await readdir(folder, { recursive: true })) {
    if (extname(name) === "") continue;
    const route = { file: join(folder, name), type: CONTENT_TYPES[extname(name)] ?? BYTES };
    routes.set(`/${name.replaceAll(sep, "/")}`, route);
    if (name === "index.html") routes.set("/", route);
  }
  return routes;
}

function fileRoutes(origins: Origin[], secret: string): Routes {
  const routes: Routes = new Map([[`/files/${secret}`, { json: origins.map(({ files: _, ...names }) => names) }]]);
  const files = origins.flatMap((origin) => origin.files);
  for (const [position, file] of files.entries()) {
    const batch = (length: number) => files.slice(position, position + Math.min(length, BATCH_FILES));
    routes.set(`/files/${secret}/${position}`, { file, type: BYTES, batch });
  }
  return routes;
}

/** Nothing for a file that is large or cannot be read. The page then asks for it alone. */
function smallFile(file: string): Buffer | undefined {
  try {
    return statSync(file).size <= SMALL_FILE_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, routes: Routes): Promise<void> {
  const refuse = (status: number, message: string): void => {
    response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(`${message}\n`);
  };
  // A site that points its own name at loopback still sends that name. The port may be a tunnel's.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
    return refuse(403, "This server answers only as 127.0.0.1 or localhost.");
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    response.setHeader("Allow", "GET, HEAD");
    return refuse(405, "This server only reads.");
  }
  const [path = "", query] = request.url?.split("?") ?? [];
  const route = routes.get(path);
  if (!route) return refuse(404, "Not found.");
  if ("json" in route) {
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(route.json));
    return;
  }
  const batchLength = Number(new URLSearchParams(query).get("files"));
  if (route.batch && batchLength > 0) {
    const contents = route.batch(batchLength).map(smallFile);
    const sizes = JSON.stringify(contents.map((bytes) => bytes?.length ?? null));
    response.writeHead(200, { "Content-Type": BYTES, [SIZES_HEADER]: sizes });
    response.end(Buffer.concat(contents.filter((bytes) => bytes !== undefined)));
    return;
  }

  const file = await open(route.file).catch(() => undefined);
  if (!file) return refuse(404, "The file can no longer be read.");
  try {
    const { size } = await file.stat();
    response.writeHead(200, { "Content-Type": route.type, "Content-Length": size });
    // A log may grow meanwhile: send no more than was announced.
    if (size > 0 && request.method === "GET") await pipeline(file.createReadStream({ end: size - 1 }), response);
    else response.end();
  } finally {
    await file.close();
  }
}
