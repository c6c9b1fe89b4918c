import type { Claim } from "../model/claims.ts";
import type { Key } from "../model/ids.ts";
import type { AttemptRecord, MessageDetails, Outcome, WholeMessage } from "../model/records.ts";
import { SCOPES } from "../model/scopes.ts";
import { BytePacker, type Commit, messageRow, type ResultRow } from "../store/commit.ts";
import type { AppRoute, EndpointRoute } from "./endpoint-route.ts";

export interface RoutedMessage {
  message: WholeMessage;
  details: MessageDetails;
  endpoints: EndpointRoute[];
}

/** What one request wants stored, all or none. */
export interface Acceptance {
  app: AppRoute;
  /** The revision that it was routed by. Undefined when that is known to be newer than the request. */
  revision: number | undefined;
  claims: Array<Claim & { value: string }>;
  messages: RoutedMessage[];
  /** It might overtake a row that waits in the outbox. */
  needsEmptyOutbox: boolean;
  outboxPosition?: number;
}

/** The fate of a delivery that this node held. */
export interface Settlement {
  endpointKey: number;
  messageKey: Key;
  owner: number;
  /** A resend changes it, and so makes this result void. */
  since: number | null;
  outcome: Outcome | null;
  dueAt: number;
  failures: number;
  attempt: AttemptRecord | undefined;
  committed(): void;
}

interface Contents {
  now: number;
  owner: number;
  acceptances: Acceptance[];
  settlements: Settlement[];
}

const NO_BYTES = new Uint8Array();

/** Names a delivery's line on an ordered endpoint. */
export function orderKeyOf({ record }: EndpointRoute, { resourceId }: WholeMessage): string | null {
  return record.ordered ? (resourceId ?? "") : null;
}

/** The rows of one commit. `owns` is asked about each new delivery in turn. */
export function commitOf(
  { now, owner, acceptances, settlements }: Contents,
  owns: (endpoint: EndpointRoute, routed: RoutedMessage) => boolean,
): Commit {
  const packer = new BytePacker();
  const scopes = new Set<number>();
  const rows: Omit<Commit, "scopes" | "bytes"> = {
    now,
    owner,
    revision: Number.MAX_SAFE_INTEGER,
    claims: [],
    messages: [],
    deliveries: [],
    results: settlements.map((settlement) => resultRow(settlement, packer)),
    outbox: [],
    needsEmptyOutbox: acceptances.some(({ needsEmptyOutbox }) => needsEmptyOutbox),
  };
  for (const acceptance of acceptances) {
    if (acceptance.revision !== undefined) {
      rows.revision = Math.min(rows.revision, acceptance.revision);
      scopes.add(acceptance.app.record.key).add(SCOPES.catalog);
    }
    if (acceptance.outboxPosition !== undefined) rows.outbox.push(acceptance.outboxPosition);
    for (const { name, value, expiresAt } of acceptance.claims) rows.claims.push([name, value, expiresAt]);
    for (const routed of acceptance.messages) {
      const { message, details } = routed;
      rows.messages.push(messageRow(message, packer));
      for (const endpoint of routed.endpoints) {
        const owned = owns(endpoint, routed) ? 1 : 0;
        const orderKey = orderKeyOf(endpoint, message);
        rows.deliveries.push([endpoint.record.key, message.key, owned, details.deliverAt ?? 0, orderKey]);
      }
    }
  }
  rows.claims.sort((a, b) => (a[0] < b[0] ? -1 : 1));
  return { ...rows, scopes: [...scopes], bytes: packer.pack() };
}

function resultRow(settlement: Settlement, packer: BytePacker): ResultRow {
  const { endpointKey, messageKey, owner, since, outcome, dueAt, failures, attempt } = settlement;
  const response = attempt?.response ?? NO_BYTES;
  return [
    endpointKey,
    messageKey,
    owner,
    since,
    outcome,
    dueAt,
    failures,
    attempt?.key ?? null,
    attempt?.url ?? null,
    attempt?.statusCode ?? 0,
    attempt?.durationMs ?? 0,
    attempt?.cause ?? null,
    attempt?.manual ?? 0,
    packer.add(response),
    response.length,
  ];
}
