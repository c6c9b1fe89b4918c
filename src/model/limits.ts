import { DAY, HOUR, KIB, MIB, MINUTE, SECOND } from "./units.ts";

export const LIMITS = {
  /** The most that `maxPayload` can be. */
  payloadBytes: 100 * MIB,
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
  /** The URLs, settings and secrets of one application's endpoints, which every node keeps in memory. */
  endpointBytes: 16 * MIB,
  /** Deliveries that one write ends, so that it holds up no commit for long. */
  endingsPerWrite: 1000,
  pageSize: 250,
  retryAttempts: 100,
  retryWait: 30 * DAY,
  retryAfter: 6 * HOUR,
  requestTimeout: 5 * MINUTE,
  scheduleAhead: 90 * DAY,
  /** Secrets that sign at once during overlapping rotations. */
  signingKeys: 10,
  /** Payload bytes in one page of a list; the page ends early rather than exceed it. */
  pageBytes: 8 * MIB,
  /** Payload bytes that wait for a commit before the server sheds load. */
  uncommittedBytes: 256 * MIB,
  /** A request's line and headers. */
  headerBytes: 32 * KIB,
  headersTime: 10 * SECOND,
  /** For a whole request to arrive, and for a large answer to be taken. */
  transferTime: MINUTE,
  /** A body or an answer up to this size counts against neither of the next two. */
  smallBytes: 64 * KIB,
  /** Of bodies that are still arriving, in one process. An application or a source may hold only as much as is still free. */
  uploadBytes: 128 * MIB,
  /** Of answers that their callers have not taken yet. */
  unsentBytes: { all: 128 * MIB, application: 16 * MIB },
  /** Requests under way that neither send nor receive. Each `requestWeight` of a body counts as one more. */
  openRequests: { all: 4096, application: 256 },
  requestWeight: 4 * KIB,
} as const;
