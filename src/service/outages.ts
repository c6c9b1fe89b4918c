import { formatDate } from "../model/dates.ts";
import { DAY, HOUR } from "../model/units.ts";
import type { OutageRecord } from "../store/schema/recovery.ts";
import { type Alert, attemptAlert, type Sighting } from "./alert-shapes.ts";
import { Alerter } from "./alerter.ts";
import type { Core } from "./core.ts";

/** An endpoint that flaps has so many outages in a period. The last of them then lasts until the period is over. */
const FLAPS = 3;
const FLAP_PERIOD = HOUR;
const OUTAGES_PER_WRITE = 200;

function following(previous: OutageRecord | undefined, { app, endpoint, at }: Sighting): OutageRecord {
  // Its beginning names an outage, so two must differ in it even if nodes' clocks disagree.
  const since = Math.max(at, (previous?.since ?? 0) + 1);
  const flapping = previous !== undefined && since - previous.countedFrom < FLAP_PERIOD;
  const count = flapping
    ? { countedFrom: previous.countedFrom, recent: previous.recent + 1 }
    : { countedFrom: since, recent: 1 };
  return { endpointKey: endpoint.key, appKey: app.key, since, open: 1, ...count };
}

function endsWith({ open, since, recent, countedFrom }: OutageRecord, { at }: Sighting): boolean {
  return open === 1 && at >= since && (recent < FLAPS || at - countedFrom >= FLAP_PERIOD);
}

function outageAlert(sighting: Sighting, { since }: OutageRecord): Alert {
  const day = sighting.stage === "recovered" ? 0 : Math.floor(Math.max(0, sighting.at - since) / DAY);
  const alert = attemptAlert(sighting, `outage ${since} ${day}`, { outageSince: formatDate(since) });
  // Those who list the type by name hear of this very attempt already.
  return sighting.ofMessage ? { ...alert, audience: "unnamed" } : alert;
}

/**
 * An outage lasts from an endpoint's first trouble to its next success. Each stage of it is one alert a day, however
 * many messages and nodes are involved, because the outage is a row that all nodes share.
 */
export async function reportOutages(core: Core, troubles: Sighting[], successes: Sighting[]): Promise<void> {
  const { store } = core;
  const keys = [...new Set([...troubles, ...successes].map(({ endpoint }) => endpoint.key))];
  if (keys.length === 0) return;
  const outages = new Map((await store.read("findOutages", keys)).map((outage) => [outage.endpointKey, outage]));
  const begun = new Map<number, OutageRecord>();
  for (const trouble of troubles) {
    const { key } = trouble.endpoint;
    if (!outages.get(key)?.open && !begun.has(key)) begun.set(key, following(outages.get(key), trouble));
  }
  for (const rest = [...begun.values()]; rest.length > 0; ) {
    const { result } = await store.write("openOutages", rest.splice(0, OUTAGES_PER_WRITE));
    for (const outage of result) outages.set(outage.endpointKey, outage);
  }
  const outageOf = ({ endpoint }: Sighting): OutageRecord => outages.get(endpoint.key) as OutageRecord;
  const endings = successes.filter(
    (success) => outages.has(success.endpoint.key) && endsWith(outageOf(success), success),
  );
  await core.one(Alerter).raise([...troubles, ...endings].map((sighting) => outageAlert(sighting, outageOf(sighting))));
  while (endings.length > 0) await store.write("closeOutages", endings.splice(0, OUTAGES_PER_WRITE).map(outageOf));
}
