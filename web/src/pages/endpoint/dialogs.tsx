import type { ReactNode } from "react";
import { api, apiOf, atEndpoint, ok } from "../../api/client.ts";
import { everything, useLoad } from "../../api/queries.ts";
import type { EndpointProps, Task } from "../../api/types.ts";
import type { FormValues } from "../../lib/form-values.ts";
import { DAY, localInput } from "../../lib/format.ts";
import { homeOf, messagePath } from "../../lib/paths.ts";
import { go, href } from "../../lib/router.ts";
import type { JsonSchema } from "../../parts/schema.tsx";
import { nameOf } from "../../parts/status.tsx";
import { follow } from "../../parts/tasks.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Input, type Option, Select } from "../../ui/fields.tsx";
import { toast } from "../../ui/toast.tsx";

/** One choice for each schema version that has an example. A name has no space in it, so one joins the two. */
async function loadExamples(): Promise<Option[]> {
  const types = await everything((cursor) =>
    api.GET("/api/v1/event-type", { params: { query: { ...cursor, with_content: true } } }),
  );
  return types.flatMap(({ name, schemas }) => {
    const versions = Object.entries(schemas ?? {}).filter(([, schema]) => {
      const { examples } = schema as JsonSchema;
      return Array.isArray(examples) && examples.length > 0;
    });
    return versions.map(
      ([version]): Option => [`${name} ${version}`, versions.length > 1 ? `${name}, version ${version}` : name],
    );
  });
}

export function TestEventForm({ app, endpoint }: EndpointProps): ReactNode {
  const examples = useLoad(["examples"], loadExamples).data ?? [];
  const submit = (values: FormValues): Promise<{ id: string }> => {
    const [eventType = "", schemaVersion] = values.text("eventType").split(/ (.*)/);
    return ok(
      apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/send-example", {
        params: atEndpoint(app, endpoint.id),
        body: { eventType, schemaVersion },
      }),
    );
  };
  return (
    <FormDialog
      title="Send a test event"
      action="Send"
      submit={submit}
      onDone={({ id }) => go(href(messagePath(app, id)))}
    >
      <p className="wrap">It goes only to {nameOf(endpoint)}, signed like any other message.</p>
      <Select
        name="eventType"
        label="Event type"
        options={[["svix.ping", "Ping"], ...examples]}
        hint="A ping, or an example from the catalog."
      />
    </FormDialog>
  );
}

const REPLAYS = {
  recover: "Dead letters",
  "replay-missing": "Messages that were never sent to this endpoint",
  "bulk-replay": "Everything, also what was delivered",
} as const;

export function RecoverForm({ app, endpoint }: EndpointProps): ReactNode {
  const submit = (values: FormValues): Promise<Task> => {
    const which = values.text("which") as keyof typeof REPLAYS;
    const body = { since: values.date("since") ?? "", until: values.date("until") };
    return ok(
      apiOf(app).POST(`/api/v1/app/{app}/endpoint/{endpoint}/${which}`, { params: atEndpoint(app, endpoint.id), body }),
    );
  };
  return (
    <FormDialog title="Recover messages" action="Recover" submit={submit} onDone={follow}>
      <p>They are sent with their original ids, so a receiver that already has one can skip it.</p>
      <Select name="which" label="Send" options={Object.entries(REPLAYS)} />
      <div className="halves">
        <Input
          name="since"
          label="Accepted since"
          type="datetime-local"
          required
          hint="In your time zone."
          defaultValue={localInput(Date.now() - DAY)}
        />
        <Input name="until" label="Until" type="datetime-local" hint="Now, if left empty." />
      </div>
    </FormDialog>
  );
}

export function DisableForm({ app, endpoint }: EndpointProps): ReactNode {
  return (
    <FormDialog
      danger
      title="Disable the endpoint?"
      action="Disable"
      onDone={() => toast("Endpoint disabled.")}
      submit={() =>
        ok(
          apiOf(app).PATCH("/api/v1/app/{app}/endpoint/{endpoint}", {
            params: atEndpoint(app, endpoint.id),
            body: { disabled: true },
          }),
        )
      }
    >
      <p>
        Its pending deliveries become dead letters, which you can replay after enabling it. Messages sent while it is
        disabled are not held for it. To hold both, pause it instead.
      </p>
    </FormDialog>
  );
}

export function DeleteForm({ app, endpoint }: EndpointProps): ReactNode {
  return (
    <FormDialog
      danger
      title="Delete the endpoint?"
      action="Delete endpoint"
      onDone={() => go(href(`${homeOf(app)}/endpoints`))}
      submit={() =>
        ok(apiOf(app).DELETE("/api/v1/app/{app}/endpoint/{endpoint}", { params: atEndpoint(app, endpoint.id) }))
      }
    >
      <p className="wrap">
        {nameOf(endpoint)} will get no more messages, and those that it is still owed are cancelled. This cannot be
        undone.
      </p>
    </FormDialog>
  );
}
