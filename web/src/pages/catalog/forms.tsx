import type { ReactNode } from "react";
import { api, ok } from "../../api/client.ts";
import type { EventType, Schemas } from "../../api/types.ts";
import type { FormValues } from "../../lib/form-values.ts";
import { plural } from "../../lib/format.ts";
import { pretty } from "../../lib/json.ts";
import { go, href } from "../../lib/router.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { Check, Input, TextArea } from "../../ui/fields.tsx";
import { toast } from "../../ui/toast.tsx";

export function EventTypeForm({ type }: { type?: EventType }): ReactNode {
  const schemasText = type?.schemas ? pretty(type.schemas) : "";
  const submit = (values: FormValues): Promise<EventType> => {
    const body = {
      description: values.text("description"),
      groupName: values.optional("groupName"),
      sensitiveFields: values
        .text("sensitiveFields")
        .split(",")
        .map((path) => path.trim())
        .filter(Boolean),
      deprecated: values.checked("deprecated"),
      archived: values.checked("archived"),
      schemas:
        values.text("schemas") === schemasText
          ? undefined
          : (values.object("schemas") as Schemas["EventTypeIn"]["schemas"]),
    };
    if (type) return ok(api.PATCH("/api/v1/event-type/{name}", { params: { path: { name: type.name } }, body }));
    return ok(api.POST("/api/v1/event-type", { body: { ...body, name: values.text("name") } }));
  };
  return (
    <FormDialog
      title={type ? `Edit ${type.name}` : "Add an event type"}
      action={type ? "Save" : "Add event type"}
      submit={submit}
      onDone={({ name }) => (type ? toast("Event type saved.") : go(href(`/catalog/${name}`)))}
    >
      {!type && <Input name="name" label="Name" required placeholder="invoice.paid" />}
      <TextArea
        rows={2}
        name="description"
        label="Description"
        placeholder="An invoice was paid in full."
        defaultValue={type?.description}
      />
      <Input name="groupName" label="Group" placeholder="Optional" defaultValue={type?.groupName ?? ""} />
      <TextArea
        name="schemas"
        label="Schemas"
        rows={9}
        placeholder='{"1": {"type": "object", "examples": [{"id": "in_1"}]}}'
        hint="A JSON Schema for each schema version. A test event sends one of its examples."
        defaultValue={schemasText}
      />
      <Input
        name="sensitiveFields"
        label="Sensitive fields"
        placeholder="data.card.number, data.*.email"
        hint="The server masks these wherever a payload is shown. Deliveries carry them unmasked."
        defaultValue={type?.sensitiveFields.join(", ")}
      />
      {type && (
        <Check
          name="deprecated"
          label="Deprecated"
          hint="Still sent, but marked in the catalog."
          defaultChecked={type.deprecated}
        />
      )}
      {type && (
        <Check
          name="archived"
          label="Archived"
          hint="Hidden from customers, and closed to new subscriptions."
          defaultChecked={type.archived}
        />
      )}
    </FormDialog>
  );
}

export function ImportForm(): ReactNode {
  return (
    <FormDialog
      title="Import event types"
      action="Import"
      submit={(values) =>
        ok(api.POST("/api/v1/event-type/import/openapi", { body: { specRaw: values.text("specRaw") } }))
      }
      onDone={({ data }) => toast(`Imported ${plural(data.modified.length, "event type")}.`)}
    >
      <TextArea
        name="specRaw"
        label="OpenAPI document"
        required
        rows={14}
        hint="YAML or JSON. Each entry under webhooks becomes an event type, or updates one."
      />
    </FormDialog>
  );
}
