import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { queryOnce } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { connectTo, ORDER_TYPE, range, startShop } from "./support.ts";

test("takes text, json and jsonb, and returns the id under which the message is delivered and found", async () => {
  const shop = await startShop("postgres");
  const client = await connectTo(shop.database);
  const exact = '{"z": 1.0,  "a": "é"}';
  const expected = {};
  for (const [cast, body] of [
    ["", exact],
    ["::text", exact],
    ["::json", exact],
    ["::jsonb", '{"a": "é", "z": 1.0}'],
  ]) {
    for (const [payload, values] of [
      ["$1", [exact]],
      [`'${exact}'`, []],
    ]) {
      const { rows } = await client.query(`select hookwright.send('acme', 'a.b', ${payload}${cast}) as id`, values);
      expected[rows[0].id] = body;
    }
  }
  await until(shop.drained);
  expect(Object.fromEntries(shop.receiver.requests.map(({ id, body }) => [id, body.toString()]))).toEqual(expected);
  for (const id of Object.keys(expected)) {
    const { timestamp } = await shop.hooks.messages.get("acme", id);
    expect(Math.abs(Date.parse(timestamp) - Date.now())).toBeLessThan(60_000);
  }
});

test("a trigger sends exactly for the rows that commit, in their order", async () => {
  // The relay then takes 50 rows in a round.
  const shop = await startShop("postgres", { maxUncommitted: 100 }, { ordered: true });
  const { id } = await shop.hooks.applications.get("acme");
  const client = await connectTo(shop.database);
  await client.query(`
    create table orders (n int);
    create function announce() returns trigger language plpgsql as $$ begin
      perform hookwright.send('${id}', 'order.placed', to_jsonb(new), event_id => 'order-' || new.n);
      return null;
    end $$;
    create trigger announce after insert on orders for each row execute function announce()`);
  await client.query("begin; insert into orders values (-1); rollback");
  await client.query(`begin; savepoint s; insert into orders values (-2); rollback to s;
    insert into orders select generate_series(0, 119); commit`);
  await until(shop.drained);
  expect(shop.numbers()).toEqual(range(120));
  expect((await shop.hooks.messages.get("acme", "order-7")).payload).toEqual({ n: 7 });
});

test("raises for what it can judge at once", async () => {
  const shop = await startShop("postgres", { start: false });
  await shop.hooks.sources.upsert({ uid: "stripe", provider: "stripe", secret: "whsec_example" });
  const client = await connectTo(shop.database);
  for (const [values, code, cause] of [
    [["nobody", "a", "{}"], "23503", "application 'nobody' not found"],
    [["stripe", "a", "{}"], "23503", "not found"],
    [[null, "a", "{}"], "23503", "not found"],
    ...[null, "", "..", "two words", "a\n", "é", "a".repeat(257)].map((type) => [
      ["acme", type, "{}"],
      "22023",
      "event_type",
    ]),
    ...[null, "[]", '"text"', "null"].map((payload) => [["acme", "a", payload], "22023", "JSON object"]),
    [["acme", "a", "{"], "22P02", "json"],
    // The last is too long for an index, so it could not even have been rejected.
    ...["", "msg_1", "a b", randomBytes(4000).toString("hex")].map((id) => [
      ["acme", "a", "{}", id],
      "22023",
      "event_id",
    ]),
  ]) {
    const sending = client.query("select hookwright.send($1, $2, $3, $4)", [...values, null].slice(0, 4));
    await expect(sending, `${values}`).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
  }
  const huge = `select hookwright.send('acme', 'a', '{}' || repeat(' ', 100 * 1024 * 1024))`;
  await expect(client.query(huge)).rejects.toThrow(/too large/);
  expect(await shop.drained()).toBe(true);
});

test("what can be judged only later is a rejection with its reason, and the rows behind it go out", async () => {
  const shop = await startShop("postgres", { maxPayload: "2KiB" });
  const schemas = { 1: { ...ORDER_TYPE.schemas[1], additionalProperties: false } };
  await shop.hooks.eventTypes.create({ ...ORDER_TYPE, schemas });
  await shop.hooks.eventTypes.create({ name: "old", description: "Archived", archived: true });
  const refused = [
    ["order.placed", '{"n":"one"}', /payload\.n/],
    ["order.placed", '{"n":1,"\\u0000\\ud800":1}', /payload/],
    ["old", "{}", /archived/],
    ["other", `{"a":${"[".repeat(300)}${"]".repeat(300)}}`, /deep|nest/],
    ["other", `{"a":"${"x".repeat(2048)}"}`, /limit is 2048/],
  ];
  const client = await connectTo(shop.database);
  await client.query("begin");
  const ids = [];
  for (const [type, payload] of [...refused, ["order.placed", '{"n":1}']]) {
    ids.push((await client.query("select hookwright.send('acme', $1, $2) as id", [type, payload])).rows[0].id);
  }
  await client.query("commit");
  await until(shop.drained);
  expect(shop.numbers()).toEqual([1]);
  const { body } = await shop.api("GET", "app/acme/rejection");
  expect(body.data.toReversed()).toMatchObject(
    refused.map(([eventType, , reason], index) => ({
      id: ids[index],
      eventType,
      reason: expect.stringMatching(reason),
    })),
  );
});

test("only a role that was granted it may call it, and that role can reach no table", async () => {
  const role = `billing_${randomBytes(6).toString("hex")}`;
  // Registered first, so that it runs after the database with the role's grants is gone.
  onTestFinished(
    async () => void (await queryOnce(process.env.HOOKWRIGHT_TEST_POSTGRES, `drop role if exists ${role}`)),
  );
  const shop = await startShop("postgres");
  const client = await connectTo(shop.database);
  await client.query(`create role ${role}; grant ${role} to current_user; grant usage on schema hookwright to ${role}`);
  const asRole = (statement: string) => client.query(`set local role ${role}; ${statement}`);
  const calls = ["text", "json", "jsonb"].map((type) => `select hookwright.send('acme', 'a', '{"n":1}'::${type})`);
  for (const call of calls) await expect(asRole(call)).rejects.toThrow(/permission denied for function send/);
  await client.query(`grant execute on function hookwright.send(text, text, text, text) to ${role}`);
  for (const call of calls) await asRole(call);
  await expect(asRole("select from hookwright.outbox")).rejects.toThrow(/permission denied/);
  await until(shop.drained);
  expect(shop.numbers()).toEqual([1, 1, 1]);
});
