import { shop } from "../../../lib/shop.js";

export async function POST(request) {
  const { item } = await request.json().catch(() => ({}));
  if (typeof item !== "string") return Response.json({ error: 'Send JSON like {"item": "kettle"}' }, { status: 400 });
  const { hooks, pool } = await shop();
  const client = await pool.connect();
  try {
    await client.query("begin");
    const [order] = (await client.query("insert into orders (item) values ($1) returning *", [item])).rows;
    await hooks.messages.send("acme", { eventType: "order.placed", data: order }, { transaction: client });
    await client.query("commit");
    return Response.json(order, { status: 201 });
  } catch (error) {
    await client.query("rollback");
    throw error;
  } finally {
    client.release();
  }
}
