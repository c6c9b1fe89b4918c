import { startServer } from "../harness/server.js";
import { quantile } from "../harness/summary.js";
import { millisecondsOf } from "../harness/time.js";

const REPEATS = 3;
const DAY_MS = 24 * 3600_000;
const SOURCES = "/ingest/api/v1/source";

const any = (answer) => answer !== undefined;
const some = ({ data }) => data.length > 0;
const none = ({ data }) => data.length === 0;

/** No page asks for the Svix SDKs' list. It never ends a page early, so a rare type costs an application's whole index. */
const SDK_CALLS = [
  ["app/{app}/msg?limit=50", some],
  ["app/{app}/msg?limit=50&event_types=never.sent", none],
];

/** What the pages in web/src ask for, with what each answer must show. `{name}` stands for an id. */
function callsOf(messages) {
  const scopes = ["", "&app={app}", "&app={app}&endpoint={endpoint}"];
  const inScopes = (path, check) => scopes.map((scope) => [path + scope, check]);
  const states = { pending: none, succeeded: some, dead: some, cancelled: none };
  return [
    ["auth/session", any],
    ["attention", any],
    ...["1h", "24h", "7d", "30d"].flatMap((range) =>
      inScopes(`overview?range=${range}`, ({ points }) => points.length > 0),
    ),
    ...inScopes("msg?limit=25", some),
    ...inScopes("msg?limit=25&until={threeDaysAgo}", some),
    ...inScopes("msg?limit=25&event_types=invoice.created", some),
    ...inScopes("msg?limit=25&event_types=never.sent", none),
    ...inScopes("msg?limit=25&state=unrouted", none),
    ...Object.entries(states).flatMap(([state, check]) => inScopes(`msg?limit=25&state=${state}`, check)),
    ["msg?limit=4", some],
    ["msg?limit=25&app={lastApp}", some],
    ["dead-letter/count", ({ count }) => count === messages / 10],
    ...["dead-letter?limit=25", "dead-letter/groups?limit=100"].flatMap((path) => [
      ...inScopes(path, some),
      ...inScopes(`${path}&until={threeDaysAgo}`, some),
      ...inScopes(`${path}&event_type=never.sent`, none),
    ]),
    ...["{message}", "event-0", "{app}", "{endpoint}"].map((id) => [`search?id=${id}`, some]),
    ["search?id=never-sent", none],
    ["app?limit=25", some],
    ["app?limit=25&search=customer-9", some],
    ["app?limit=1&exclude_apps_with_no_endpoints=true", some],
    ["app/{app}", any],
    ["app/{app}/endpoint?limit=25", some],
    ["app/{app}/rejection?limit=25", none],
    ...["", "/headers", "/ownership", "/secret"].map((part) => [`app/{app}/endpoint/{endpoint}${part}`, any]),
    ...["", "&status=0", "&status=2"].map((status) => [
      `app/{app}/attempt/endpoint/{endpoint}?limit=12&with_msg=true${status}`,
      some,
    ]),
    ["app/{app}/msg/{message}", ({ payload }) => payload.status === "paid"],
    ["app/{app}/msg/{message}/content", ({ status }) => status === "paid"],
    ["app/{app}/msg/{message}/endpoint?limit=25", some],
    ["app/{app}/attempt/msg/{message}?limit=25&endpoint_id={endpoint}", some],
    ["event-type?limit=250&include_archived=true", any],
    ["auth/token?limit=25", any],
    ["audit?limit=25", any],
    ["operational-webhook/endpoint?limit=25", none],
    ["/ingest/api/v1/provider", some],
    [`${SOURCES}?limit=25`, some],
    ...["", "/stats", "/rejection", "/unhandled?limit=25"].map((part) => [`${SOURCES}/shop${part}`, any]),
  ];
}

/** A call's time is the median of three. Its first, which also compiles and fills caches, is reported apart. */
export async function measureDashboard(context) {
  const { tenants, messages } = context.stored;
  const server = await startServer(context);
  await server.post(SOURCES, { uid: "shop", provider: "stripe", secret: "whsec_bench" });
  const [{ uid: app, endpoint }] = tenants;
  const threeDaysAgo = new Date(Date.now() - 3 * DAY_MS).toISOString();
  const { data } = await server.call("GET", `/api/v1/app/${app}/msg?limit=1&before=${threeDaysAgo}`);
  const ids = { app, endpoint, lastApp: "customer-81", threeDaysAgo, message: data[0].id };

  const calls = {};
  const pageCalls = callsOf(messages);
  for (const [name, check] of [...pageCalls, ...SDK_CALLS]) {
    const path = (name.startsWith("/") ? name : `/api/v1/${name}`).replace(/{(\w+)}/g, (_, id) => ids[id]);
    const get = async () => {
      const answer = await server.call("GET", path);
      if (!check(answer)) throw new Error(`${path} gave a wrong answer: ${JSON.stringify(answer).slice(0, 300)}`);
    };
    const times = [];
    while (times.length <= REPEATS) times.push(await millisecondsOf(get));
    calls[name] = { firstMs: times[0], ms: quantile(times.slice(1), 0.5) };
  }
  const names = pageCalls.map(([name]) => name);
  const slowest = (figure) => names.toSorted((a, b) => calls[b][figure] - calls[a][figure])[0];
  const times = names.map((name) => calls[name].ms);
  return {
    "median call ms": quantile(times, 0.5),
    "slowest call ms": calls[slowest("ms")].ms,
    "slowest call": `\`${slowest("ms")}\``,
    "slowest first call ms": calls[slowest("firstMs")].firstMs,
    "slowest SDK list ms": Math.max(...SDK_CALLS.map(([name]) => calls[name].ms)),
    calls,
  };
}
