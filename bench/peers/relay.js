import { serve } from "./front.js";
import { send } from "./sender.js";
import { isOrdered } from "./settings.js";

// The limit: it signs and sends, stores nothing and never retries.

const ignore = () => {};
const lanes = [];

function sendInOrder(job) {
  lanes[job.endpoint] ??= [];
  const lane = lanes[job.endpoint];
  const next = () => {
    lane.shift();
    if (lane.length > 0) send(lane[0], next);
  };
  if (lane.push(job) === 1) send(job, next);
}

serve((jobs) => {
  for (const job of jobs) {
    if (isOrdered) sendInOrder(job);
    else send(job, ignore);
  }
});
