import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import type { FastifyInstance, FastifyReply } from "fastify";
import { notFound } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";

/** The same folder from src/api and from dist/api. */
const BUILT = fileURLToPath(new URL("../../dist/web", import.meta.url));
const NOT_BUILT = "The dashboard has not been built. Run `npm run build`; the API works without it.\n";

const TYPES: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

const COMPRESSORS = {
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes),
};
type Encoding = keyof typeof COMPRESSORS;

function headersFor(ancestors: string[]): Record<string, string> {
  return {
    "content-security-policy": [
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "font-src 'self'",
      "img-src 'self' data:",
      "connect-src 'self'",
      "base-uri 'none'",
      "form-action 'none'",
      `frame-ancestors ${ancestors.join(" ") || "'none'"}`,
    ].join("; "),
    ...(ancestors.length === 0 && { "x-frame-options": "DENY" }),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "permissions-policy": "camera=(), microphone=(), geolocation=(), payment=()",
    "x-robots-tag": "noindex",
  };
}

function encodingFor(accepted = ""): Encoding | undefined {
  const names = accepted.split(",").map((item) => /^\s*(\w+)\s*(?:;\s*q=(?:1|0\.0*[1-9])|$)/.exec(item)?.[1]);
  return (["br", "gzip"] as const).find((name) => names.includes(name));
}

async function readIfThere(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** The dashboard and the portal: one page, under two framing policies, and its assets. */
export function servePages(
  server: FastifyInstance,
  { portalOrigins = [] }: Pick<Settings, "portalOrigins">,
  folder = BUILT,
): void {
  const unframed = headersFor([]);
  const assets = new Map<string, Promise<Buffer | undefined>>();

  async function sendPage(reply: FastifyReply, headers: Record<string, string>): Promise<FastifyReply> {
    const page = await readIfThere(join(folder, "index.html"));
    reply.headers({ ...headers, "cache-control": "no-store" });
    return page ? reply.type("text/html; charset=utf-8").send(page) : reply.code(503).send(NOT_BUILT);
  }

  /** An asset's name holds a hash of its content, so it is read and compressed once. */
  async function assetOf(name: string, encoding: Encoding | undefined): Promise<Buffer | undefined> {
    const key = `${encoding} ${name}`;
    let asset = assets.get(key);
    if (!asset) {
      asset = readIfThere(join(folder, "assets", name)).then((bytes) =>
        bytes && encoding ? COMPRESSORS[encoding](bytes) : bytes,
      );
      assets.set(key, asset);
    }
    if (!(await asset.catch(() => undefined))) assets.delete(key);
    return asset;
  }

  server.get("/", (_, reply) => sendPage(reply, { ...unframed, "cross-origin-opener-policy": "same-origin" }));
  server.get("/portal", (_, reply) => sendPage(reply, headersFor(portalOrigins)));
  // The page finds its assets and the API relative to its own folder.
  server.get("/portal/", (_, reply) => reply.redirect("../portal", 308));
  server.get<{ Params: { name: string } }>("/assets/:name", async ({ params: { name }, headers }, reply) => {
    const type = /^\w[\w.-]{0,200}$/.test(name) ? TYPES[extname(name)] : undefined;
    const encoding = type && /^text|svg/.test(type) ? encodingFor(headers["accept-encoding"]) : undefined;
    const bytes = type && (await assetOf(name, encoding));
    if (!bytes) throw notFound("File", name);
    if (encoding) reply.header("content-encoding", encoding);
    const caching = { "cache-control": "public, max-age=31536000, immutable", vary: "accept-encoding" };
    return reply.headers({ ...unframed, ...caching, "content-type": type }).send(bytes);
  });
}
