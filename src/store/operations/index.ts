import { accessReads, accessWrites } from "./access.ts";
import { applicationReads, applicationWrites } from "./applications.ts";
import { backlogReads, backlogWrites } from "./backlog.ts";
import { deliveryWrites } from "./deliveries.ts";
import { endpointReads, endpointWrites } from "./endpoints.ts";
import { eventTypeReads, eventTypeWrites } from "./event-types.ts";
import { historyReads } from "./history.ts";
import { insightReads, insightWrites } from "./insight.ts";
import { installationReads, installationWrites } from "./installation.ts";
import { messageReads } from "./messages.ts";
import { nodeWrites } from "./nodes.ts";
import { outboxReads, outboxWrites } from "./outbox.ts";
import { pullReads, pullWrites } from "./pull.ts";
import { receivingReads, receivingWrites } from "./receiving.ts";
import { recoveryReads, recoveryWrites } from "./recovery.ts";
import { retentionReads, retentionWrites } from "./retention.ts";
import { tokenReads, tokenWrites } from "./tokens.ts";
import { upkeepReads, upkeepWrites } from "./upkeep.ts";

export const reads = {
  ...accessReads,
  ...applicationReads,
  ...backlogReads,
  ...endpointReads,
  ...eventTypeReads,
  ...historyReads,
  ...insightReads,
  ...installationReads,
  ...messageReads,
  ...outboxReads,
  ...pullReads,
  ...receivingReads,
  ...recoveryReads,
  ...retentionReads,
  ...tokenReads,
  ...upkeepReads,
};

export const writes = {
  ...accessWrites,
  ...applicationWrites,
  ...backlogWrites,
  ...deliveryWrites,
  ...endpointWrites,
  ...eventTypeWrites,
  ...insightWrites,
  ...installationWrites,
  ...nodeWrites,
  ...outboxWrites,
  ...pullWrites,
  ...receivingWrites,
  ...recoveryWrites,
  ...retentionWrites,
  ...tokenWrites,
  ...upkeepWrites,
};

export type Reads = typeof reads;
export type Writes = typeof writes;
