import { alertReads, alertWrites } from "./alerts.ts";
import { deadLetterReads } from "./dead-letters.ts";
import { taskReads, taskWrites } from "./tasks.ts";

export const recoveryReads = { ...alertReads, ...deadLetterReads, ...taskReads };

export const recoveryWrites = { ...alertWrites, ...taskWrites };
