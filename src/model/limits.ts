import { DAY, HOUR, KIB, MIB, MINUTE } from "./units.ts";

export const LIMITS = {
  payloadDepth: 256,
  batchMessages: 1000,
  /** A batch request, unless one payload may be larger. */
  batchBytes: 32 * MIB,
  /** Any request that carries no message. */
  requestBytes: 4 * MIB,
  /** What one request may owe, messages times endpoints. */
  deliveriesPerRequest: 250_000,
  urlLength: 8 * KIB,
  metadataBytes: 4 * KIB,
  idempotencyKeyLength: 256,
  endpointsPerApplication: 5000,
  pageSize: 250,
  retryAttempts: 100,
  retryWait: 30 * DAY,
  retryAfter: 6 * HOUR,
  requestTimeout: 5 * MINUTE,
  scheduleAhead: 90 * DAY,
  /** Secrets that sign at once during overlapping rotations. */
  signingKeys: 10,
  /** Payload bytes in one page of a list; the page ends early rather than exceed it. */
  pageBytes: 32 * MIB,
  /** Payload bytes that wait for a commit before the server sheds load. */
  uncommittedBytes: 256 * MIB,
} as const;
