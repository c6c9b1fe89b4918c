import type { FastifyServerOptions } from "fastify";

function unused(): never {
  throw new Error("No route has a schema for Fastify to compile");
}

/** For every Fastify instance. Services validate and routes serialise, so the build leaves Fastify's compilers out. */
export const WITHOUT_COMPILERS: Pick<FastifyServerOptions, "schemaController"> = {
  schemaController: { compilersFactory: { buildValidator: unused, buildSerializer: unused } },
};
