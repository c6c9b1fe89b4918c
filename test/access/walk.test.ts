import { describe, expect, test } from "vitest";
import { authorizer } from "../../src/api/auth.ts";
import { POLICIES } from "../../src/api/policy.ts";
import type { Route } from "../../src/api/route.ts";
import { ROUTES } from "../../src/api/routes/index.ts";
import { type Identity, type OPERATOR_ROLES, ROLES } from "../../src/model/access.ts";
import { apiClient, type DatabaseKind, startNode, type TestNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { signIn } from "./support.ts";
import { type Holdings, type Kind, populate } from "./world.ts";

interface Caller {
  role: (typeof OPERATOR_ROLES)[number] | "portal" | "read-only portal" | "stranger";
  bound?: Kind;
  cookie?: boolean;
}

interface Operation {
  id: string;
  method: string;
  path: string;
  parameters: string[];
  fields?: string[];
}

// Who may do what is said again here, by id and method, so that a wrong `access` in a route cannot agree with itself.
const OPEN = /^(health\.|openapi\.|session\.(create|resume|delete)|ingest\.receive)/;
const POLLING = /message\.poller\./;
const SECRETS = /endpoint\.get(Secret|Headers)$/;
const SENDING = /^message\.(create|createBatch|precheck)$/;
const MANAGING = /endpoint\.|destination\.create|messageAttempt\.resend|deadLetter\./;
const ADMINS_READING = /^(token|audit)\./;
/** Without an application in the path, and yet open to a bound token. */
const CONFINED =
  /^(session|token|audit|deadLetter|backgroundTask|insight|ingest\.provider)\.|^eventType\.(list|get)$|logout$/;

function mayCall({ role, bound, cookie }: Caller, { id, method, path }: Operation) {
  if (role === "stranger" || (bound && !path.includes("{app}") && !CONFINED.test(id))) return false;
  if (id === "session.get") return true;
  if (id === "authentication.logout") return role.endsWith("portal");
  if (POLLING.test(id)) return !cookie && ["admin", "poll", "portal"].includes(role);
  const reading = method === "GET" && !SECRETS.test(id) && !ADMINS_READING.test(id);
  return {
    admin: true,
    send: SENDING.test(id),
    support: reading,
    poll: false,
    metrics: path === "/metrics",
    portal: reading || MANAGING.test(id),
    "read-only portal": reading,
  }[role];
}

const CALLERS: Caller[] = [
  { role: "stranger" },
  ...(["admin", "send", "support", "poll", "metrics"] as const).map((role) => ({ role })),
  ...(["admin", "send", "support", "poll", "portal", "read-only portal"] as const).map((role) => ({
    role,
    bound: "tenant" as const,
  })),
  ...(["admin", "support", "poll", "portal", "read-only portal"] as const).map((role) => ({
    role,
    bound: "source" as const,
  })),
  { role: "admin", cookie: true },
  { role: "support", cookie: true },
  { role: "admin", bound: "tenant", cookie: true },
];

async function operationsOf({ api }: TestNode): Promise<Operation[]> {
  const { paths, components } = (await api("GET", "openapi.json")).body;
  type Described = {
    operationId: string;
    parameters?: Array<{ in: string; name: string }>;
    requestBody?: { content: Record<string, { schema: { $ref?: string } }> };
  };
  return Object.entries<Record<string, Described>>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId: id, parameters = [], requestBody }]) => {
      const schema = requestBody?.content["application/json"]?.schema;
      const body = schema?.$ref ? components.schemas[schema.$ref.split("/").at(-1) as string] : schema;
      return {
        id,
        method: method.toUpperCase(),
        path,
        parameters: [
          ...parameters.filter((one) => one.in === "query").map(({ name }) => name),
          ...Object.keys(body?.properties ?? {}),
        ],
        fields: body && (body.required ?? []),
      };
    }),
  );
}

async function clientOf({ url, hooks }: TestNode, { role, cookie }: Caller, own: Holdings | undefined) {
  if (role === "stranger") return apiClient(url, null);
  const { token } =
    role === "portal" || role === "read-only portal"
      ? await (own?.kind === "source" ? hooks.inbox : hooks).portal.link(`${own?.uid}`, { readOnly: role !== "portal" })
      : await hooks.tokens.create({ name: "Walker", role, ...own?.owner });
  return cookie ? (await signIn(url, token)).api : apiClient(url, token);
}

/** A request that is valid, so that a refusal can only be one of access. `objects` may be another application's. */
function requestFor(
  { id, method, path, fields }: Operation,
  app: Holdings,
  objects: Holdings,
  url: string,
  filter: object = {},
) {
  const message = { eventType: "paid", payload: {} };
  const since = new Date(Date.now() - 3_600_000).toISOString();
  const samples: Record<string, unknown> = {
    ...message,
    messages: [message],
    name: "made",
    description: "Made",
    role: "support",
    headers: {},
    since,
    until: new Date().toISOString(),
    after: since,
    code: "AAAA",
    type: "pollingEndpoint",
  };
  const extras: Array<[RegExp, object]> = [
    [/endpoint\.(create|upsert)/, { url }],
    [/endpoint\.patch$/, { description: "Changed" }],
    [/message\.create$/, message],
    [/sendExample/, { eventType: "svix.ping" }],
    [/source\.(create|upsert)/, { name: "made", provider: "github", secret: "secret" }],
    [/(application|source)\.patch/, { name: "Changed" }],
    [/bulkExpunge/, { ids: [objects.ids.message] }],
    [/discard/, { all: true }],
    [/importOpenapi/, { spec: { openapi: "3.1.0", webhooks: { made: { post: {} } } } }],
  ];
  const names = {
    ...objects.ids,
    app: app.ids.app,
    name: "paid",
    consumer: "reader",
    ...(POLLING.test(id) && { endpoint: objects.ids.poller }),
  };
  const filled = path.replace(
    /\{(\w+)\}/g,
    (_, name: keyof typeof names) => names[name] ?? expect.fail(`${id}: no object for ${name}`),
  );
  if (!fields)
    return [
      method,
      `${filled}?${new URLSearchParams({ ...(id === "insight.search" && { id: objects.ids.message }), ...filter })}`,
    ] as const;
  const body = Object.fromEntries(fields.map((name) => [name, samples[name]]));
  return [
    method,
    filled,
    Object.assign(body, ...extras.filter(([ids]) => ids.test(id)).map(([, extra]) => extra), filter),
  ] as const;
}

/** Every way in which a route without an application in its path can be pointed at one. */
function filtersFor({ id, parameters }: Operation, { kind, uid, ids, deadLetter, owner }: Holdings) {
  const searches = id === "insight.search" ? [...Object.values(ids), uid, `${uid}-event`].map((id) => ({ id })) : [];
  const filters = [
    owner,
    { [kind === "tenant" ? "source" : "app"]: ids.app },
    { endpoint: ids.endpoint },
    { ids: [deadLetter] },
    { messages: [ids.message] },
  ];
  return [...searches, ...filters.filter((filter) => parameters.includes(Object.keys(filter)[0] as string))];
}

/** What destroys comes last, and the application last of all. */
function harmOf({ id, method, path }: Operation) {
  if (id === "authentication.logout") return 100;
  if (method !== "DELETE") return method === "GET" ? 0 : /upsert|xpunge/.test(id) ? 2 : 1;
  return path.endsWith("{app}") ? 99 : 50 - path.split("/").length;
}

async function walk(database: DatabaseKind, caller: Caller) {
  const node = await startNode(database, {
    retrySchedule: "none",
    allowCustomerNetworks: "127.0.0.0/8",
    verifyEndpoints: "none",
  });
  const { hooks } = node;
  const { url } = await startReceiver(({ body }, response) => void response.writeHead(500).end(body));
  await hooks.eventTypes.create({ name: "paid", description: "Paid", sensitiveFields: ["card"] });
  const [tenant, source, foreignTenant, foreignSource] = await Promise.all([
    populate(node, "tenant", "own-tenant", url),
    populate(node, "source", "own-source", url),
    populate(node, "tenant", "foreign-tenant", url),
    populate(node, "source", "foreign-source", url),
  ]);
  const all = [tenant, source, foreignTenant, foreignSource];
  const own = caller.bound && { tenant, source }[caller.bound];
  const foreign = own ? all.filter((holdings) => holdings !== own) : [];
  const api = await clientOf(node, caller, own);
  const stateOf = async (holdings: Holdings[]) => ({
    each: await Promise.all(holdings.map(({ state }) => state())),
    applications: (await hooks.applications.list()).data.filter(({ id }) => id !== own?.ids.app),
    sources: (await hooks.sources.list()).data.filter(({ id }) => id !== own?.ids.app),
    catalog: await hooks.eventTypes.list(),
    alerts: await hooks.alerts.endpoints.list(),
    wideTokens: (await hooks.tokens.list()).data.filter(({ application }) => !own || application?.id !== own.ids.app),
  });

  const hidden = [
    ...foreign.flatMap(({ marks }) => marks),
    "-provider-secret",
    TOKEN,
    ...(caller.role === "admin" ? [] : all.flatMap(({ ingestToken }) => ingestToken ?? [])),
    ...(caller.role === "admin" || caller.role === "portal" ? [] : all.map(({ key }) => key)),
    ...(caller.role === "support" ? ["payload-value", "query-secret"] : []),
  ];
  const faults: string[] = [];
  async function attempt({ id }: Operation, request: ReturnType<typeof requestFor>, expected: RegExp) {
    const { status, text, body } = await api(request[0], request[1], request[2]);
    const exact = POLLING.test(id) || id.endsWith("reveal") || (caller.role === "admin" && !caller.cookie);
    // A refusal may repeat the name that it was asked for.
    const asked = status < 300 ? "" : JSON.stringify(request);
    const leaks = [...hidden, ...(exact ? [] : ["sensitive-value"])].filter(
      (mark) => text.includes(mark) && !asked.includes(mark),
    );
    if (leaks.length > 0 || !expected.test(`${status}`))
      faults.push(`${id} ${request[1]}: ${status} ${leaks} ${text.slice(0, 200)}`);
    if (status === 202 && body?.task) await hooks.tasks.wait(body.id);
  }

  const operations = (await operationsOf(node))
    .filter(({ id }) => !OPEN.test(id))
    .sort((a, b) => harmOf(a) - harmOf(b));
  const sideOf = ({ path }: Operation) =>
    path.includes("{app}") ? (path.startsWith("/ingest") ? source : tenant) : (own ?? tenant);
  const reaches = (operation: Operation) => mayCall(caller, operation) && (!own || sideOf(operation) === own);

  const untouched = await stateOf(all);
  for (const operation of operations) {
    const side = sideOf(operation);
    const other = side === tenant ? foreignTenant : foreignSource;
    const refusal = caller.role === "stranger" ? /401/ : mayCall(caller, operation) ? /404/ : /403/;
    if (!reaches(operation)) await attempt(operation, requestFor(operation, side, side, url), refusal);
    if (own && operation.path.includes("{app}"))
      await attempt(operation, requestFor(operation, other, other, url), refusal);
    if (own && /\{(endpoint|message|task|id)\}/.test(operation.path))
      await attempt(operation, requestFor(operation, side, other, url), refusal);
  }
  expect(faults).toEqual([]);
  expect(await stateOf(all)).toEqual(untouched);

  const changes = ["admin", "send", "poll", "portal"].includes(caller.role);
  const guarded = !changes ? all : own ? foreign : undefined;
  const before = guarded && (await stateOf(guarded));
  for (const operation of operations.filter(reaches)) {
    const side = sideOf(operation);
    if (!operation.path.includes("{app}")) {
      for (const filter of foreign.flatMap((other) => filtersFor(operation, other)))
        await attempt(operation, requestFor(operation, side, side, url, filter), /20[02]|404/);
    }
    for (const other of /bulkExpunge/.test(operation.id) ? foreign : [])
      expect((await api(...requestFor(operation, side, other, url))).body.results).toEqual({
        [other.ids.message]: "not-found",
      });
    // The alerts have no objects here, and a URL that needs no proof takes no code.
    const expected = /^operationalWebhook/.test(operation.id)
      ? /20.|404/
      : /sendCode/.test(operation.id)
        ? /400/
        : /20./;
    await attempt(operation, requestFor(operation, side, side, url), expected);
  }
  expect(faults).toEqual([]);
  expect(guarded && (await stateOf(guarded))).toEqual(before);
}

const nameOf = ({ role, bound, cookie }: Caller) =>
  [role, bound && `bound to a ${bound}`, cookie && "by cookie"].filter(Boolean).join(", ");

describe("every route, by every kind of caller", () => {
  test.each(CALLERS.map((caller) => [nameOf(caller), caller] as const))("%s", (_, caller) => walk("sqlite", caller));

  // Only confinement is decided in SQL, and these callers reach every query that confines.
  const confined = CALLERS.filter(({ role, bound, cookie }) => role === "admin" && bound && !cookie);
  test.each(confined.map((caller) => [nameOf(caller), caller] as const))("%s, on postgres", (_, caller) =>
    walk("postgres", caller),
  );

  test("is in the OpenAPI file and in the table of policies, and open only if it is meant to be", async () => {
    const ids = (await operationsOf(await startNode("sqlite"))).map(({ id }) => id).sort();
    expect(ROUTES.map(({ id }) => id).sort()).toEqual(ids);
    expect(Object.keys(POLICIES).sort()).toEqual(ids);
    expect(ROUTES.filter(({ id, access }) => (access === "open") !== OPEN.test(id))).toEqual([]);
    expect(ROUTES.filter(({ id, method }) => method === "DELETE" && !POLICIES[id] && !OPEN.test(id))).toEqual([]);
  });

  test("is refused to all but the unbound admin until it is listed", () => {
    const authorize = authorizer({ ...(ROUTES.find(({ id }) => id === "session.get") as Route), id: "session.new" });
    const as = (role: string, appKey: number | null) => () =>
      authorize({ role, appKey, capabilities: null } as Identity);
    for (const role of ROLES) expect(as(role, 7)).toThrow("unbound admin");
    for (const role of ROLES.filter((role) => role !== "admin")) expect(as(role, null)).toThrow("unbound admin");
    expect(as("admin", null)).not.toThrow();
  });
});
