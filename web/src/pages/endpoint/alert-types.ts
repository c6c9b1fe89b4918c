/** What an alerts endpoint chooses from, in place of the catalog. */
export const ALERT_TYPES = Object.entries({
  "message.attempt.failing": "An endpoint has begun to fail",
  "message.attempt.exhausted": "A delivery became a dead letter",
  "message.attempt.recovered": "A failing endpoint works again",
  "endpoint.disabled": "An endpoint was disabled",
  "endpoint.unverified": "Deliveries are held for proof of ownership",
  "dead_letter.expiring": "Dead letters are about to be removed",
  "background_task.finished": "A replay or another task has ended",
  "ingest.*": "The same, for the endpoints and handlers of sources",
}).map(([name, description]) => ({ name, description, archived: false }));
