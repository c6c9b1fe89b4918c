import { ALPHABET, KEY_EPOCH } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";

const NAME_RULE = '1 to 256 letters, digits, "_", "." or "-"';

function isName(parameter: string): string {
  return `(${parameter} ~ '^[a-zA-Z0-9_.-]+$' and length(${parameter}) <= 256 and ${parameter} not in ('.', '..'))`;
}

/**
 * `hookwright.send`, for any language or trigger. Like the library's send in a transaction, it only adds an outbox row.
 * It bounds the payload itself, since the relay has to read a row before it can reject it.
 */
export const SEND_FUNCTIONS = [
  "create sequence hookwright.send_sequence minvalue 0 maxvalue 1023 cycle",
  `create function hookwright.digits(value bigint, width int) returns text language plpgsql immutable as $$
  declare digits text := '';
  begin
    for place in 1..width loop
      digits := substr('${ALPHABET}', (value % 62)::int + 1, 1) || digits;
      value := value / 62;
    end loop;
    return digits;
  end $$`,
  `create function hookwright.send(app text, event_type text, payload text, event_id text default null) returns text
  language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
  declare
    tenant bigint;
    problem text;
    ms bigint := (extract(epoch from clock_timestamp()) * 1000)::bigint - ${KEY_EPOCH};
    counted bigint := nextval('hookwright.send_sequence');
    message_id text := 'msg_' || hookwright.digits(ms, 7) || hookwright.digits(counted, 4)
      || left(md5(gen_random_uuid()::text), 16);
  begin
    select key into tenant from hookwright.applications
    where kind = 'tenant' and deleted_at is null and (uid = app or id = app);
    if tenant is null then
      raise foreign_key_violation using message = format('hookwright.send: application %L not found', left(app, 256));
    end if;
    problem := case
      when ${isName("event_type")} is not true then 'event_type must be ${NAME_RULE}'
      when not ${isName("event_id")} or starts_with(event_id, 'msg_')
        then 'event_id must be ${NAME_RULE}, and not begin with "msg_"'
      when octet_length(payload) > ${LIMITS.payloadBytes} then 'payload is too large'
      when json_typeof(payload::json) is distinct from 'object' then 'payload must be a JSON object'
    end;
    if problem is not null then raise invalid_parameter_value using message = 'hookwright.send: ' || problem; end if;
    insert into hookwright.outbox (key, app_key, id, event_type, event_id, payload)
    values ((ms << 22) | counted, tenant, message_id, send.event_type, send.event_id, convert_to(send.payload, 'UTF8'));
    return message_id;
  end $$`,
  // It runs with its owner's rights. The other two forms call it with their caller's, so one grant covers all three.
  "revoke execute on function hookwright.send(text, text, text, text) from public",
  ...["json", "jsonb"].map(
    (type) => `create function hookwright.send(app text, event_type text, payload ${type}, event_id text default null)
    returns text language sql as $$ select hookwright.send(app, event_type, payload::text, event_id) $$`,
  ),
];
