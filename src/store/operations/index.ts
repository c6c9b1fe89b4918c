import { accessReads, accessWrites } from "./access.ts";
import { alertReads, alertWrites } from "./alerts.ts";
import { applicationReads, applicationWrites } from "./applications.ts";
import { backlogWrites } from "./backlog.ts";
import { deadLetterReads } from "./dead-letters.ts";
import { deliveryWrites } from "./deliveries.ts";
import { endpointReads, endpointWrites } from "./endpoints.ts";
import { eventTypeReads, eventTypeWrites } from "./event-types.ts";
import { expungeWrites } from "./expunge.ts";
import { handlerReads, handlerWrites } from "./handlers.ts";
import { historyReads } from "./history.ts";
import { insightReads } from "./insight.ts";
import { installationReads, installationWrites } from "./installation.ts";
import { feedReads } from "./message-feed.ts";
import { messageReads } from "./messages.ts";
import { nodeWrites } from "./nodes.ts";
import { outboxReads, outboxWrites } from "./outbox.ts";
import { ownershipReads, ownershipWrites } from "./ownership.ts";
import { pullReads, pullWrites } from "./pull.ts";
import { pulseReads } from "./pulse.ts";
import { purgeReads, purgeWrites } from "./purge.ts";
import { reconciliationReads, reconciliationWrites } from "./reconciliations.ts";
import { resealWrites } from "./reseal.ts";
import { retentionReads, retentionWrites } from "./retention.ts";
import { rollupReads, rollupWrites } from "./rollups.ts";
import { sourceReads, sourceWrites } from "./sources.ts";
import { surveyReads } from "./survey.ts";
import { taskReads, taskWrites } from "./tasks.ts";
import { tokenReads, tokenWrites } from "./tokens.ts";

export const reads = {
  ...accessReads,
  ...alertReads,
  ...applicationReads,
  ...pulseReads,
  ...deadLetterReads,
  ...endpointReads,
  ...eventTypeReads,
  ...handlerReads,
  ...historyReads,
  ...insightReads,
  ...installationReads,
  ...feedReads,
  ...messageReads,
  ...outboxReads,
  ...ownershipReads,
  ...pullReads,
  ...purgeReads,
  ...reconciliationReads,
  ...retentionReads,
  ...rollupReads,
  ...sourceReads,
  ...surveyReads,
  ...taskReads,
  ...tokenReads,
};

export const writes = {
  ...accessWrites,
  ...alertWrites,
  ...applicationWrites,
  ...backlogWrites,
  ...deliveryWrites,
  ...endpointWrites,
  ...eventTypeWrites,
  ...expungeWrites,
  ...handlerWrites,
  ...installationWrites,
  ...nodeWrites,
  ...outboxWrites,
  ...ownershipWrites,
  ...pullWrites,
  ...purgeWrites,
  ...reconciliationWrites,
  ...resealWrites,
  ...retentionWrites,
  ...rollupWrites,
  ...sourceWrites,
  ...taskWrites,
  ...tokenWrites,
};

export type Reads = typeof reads;
export type Writes = typeof writes;
