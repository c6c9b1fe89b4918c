import { type ReactNode, useState } from "react";
import { apiOf, atEndpoint, inApp, ok } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import { isPortal } from "../../api/session.ts";
import type { App, Endpoint, Schemas } from "../../api/types.ts";
import type { FormValues } from "../../lib/form-values.ts";
import { pretty } from "../../lib/json.ts";
import { endpointPath } from "../../lib/paths.ts";
import { go, href } from "../../lib/router.ts";
import { Segments } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Check, Input, TextArea } from "../../ui/fields.tsx";
import { Fold } from "../../ui/surfaces.tsx";
import { toast } from "../../ui/toast.tsx";
import { TypePicker } from "./type-picker.tsx";

type Patch = Schemas["EndpointPatch"];

const KINDS = ["HTTP", "Pull"] as const;
export const SCHEMES = {
  "standard-webhooks": "Standard Webhooks",
  svix: "Svix",
  "x-webhook": "X-Webhook",
  ed25519: "Ed25519",
};

/** As it is typed: a list of waits, or the JSON of an exponential backoff. */
function scheduleText(schedule: Endpoint["retrySchedule"] | undefined): string {
  if (Array.isArray(schedule)) return schedule.join(", ") || "none";
  return schedule ? JSON.stringify(schedule) : "";
}

function scheduleOf(values: FormValues): Patch["retrySchedule"] {
  const text = values.text("retrySchedule");
  if (text.startsWith("{")) return values.object("retrySchedule") as Patch["retrySchedule"];
  return text.toLowerCase() === "none" ? [] : text || null;
}

function fieldsOf(values: FormValues, isHttp: boolean, before: Endpoint | undefined): Patch {
  const eventTypes = values.list("eventTypes");
  if (values.checked("choosesTypes") && !eventTypes) throw fieldError("eventTypes", "choose at least one event type");
  const common = {
    description: values.text("description"),
    eventTypes,
    channels: values.list("channels"),
    filter: values.object("filter"),
  };
  if (!isHttp) return common;
  const schemes = values.list("signatureSchemes") as Endpoint["signatureSchemes"] | null;
  return {
    ...common,
    url: values.text("url"),
    throttleRate: values.number("throttleRate"),
    maxConcurrency: values.number("maxConcurrency"),
    timeout: values.optional("timeout"),
    retrySchedule: scheduleOf(values),
    ordered: values.checked("ordered"),
    pauseOnDeadLetter: values.checked("pauseOnDeadLetter"),
    // Untouched, they go on following the server's default.
    signatureSchemes: String(schemes?.toSorted()) === String(before?.signatureSchemes.toSorted()) ? undefined : schemes,
  };
}

function Limits({ endpoint }: { endpoint: Endpoint | undefined }): ReactNode {
  return (
    <Fold label="Limits, retries and signatures">
      <div className="halves">
        <Input
          name="throttleRate"
          label="Messages a second"
          type="number"
          min={1}
          placeholder="No limit"
          defaultValue={endpoint?.throttleRate ?? ""}
        />
        <Input
          name="maxConcurrency"
          label="Requests at once"
          type="number"
          min={1}
          placeholder="Automatic"
          defaultValue={endpoint?.maxConcurrency ?? ""}
        />
      </div>
      <Input
        name="timeout"
        label="Time-out"
        placeholder="Default"
        hint="For a whole attempt, such as 10s."
        defaultValue={endpoint?.timeout ?? ""}
      />
      <Input
        name="retrySchedule"
        label="Retry schedule"
        placeholder="Default"
        hint="Waits between attempts, such as 5s, 5m, 2h. Or: none."
        defaultValue={scheduleText(endpoint?.retrySchedule)}
      />
      <Check
        name="ordered"
        label="Deliver in order"
        hint="A failing message holds back those after it."
        defaultChecked={endpoint?.ordered}
      />
      <Check name="pauseOnDeadLetter" label="Pause on a dead letter" defaultChecked={endpoint?.pauseOnDeadLetter} />
      <fieldset className="field">
        <legend className="label">Signature schemes</legend>
        {Object.entries(SCHEMES).map(([scheme, label]) => (
          <Check
            key={scheme}
            name="signatureSchemes"
            value={scheme}
            label={label}
            defaultChecked={endpoint?.signatureSchemes.some((one) => one === scheme)}
          />
        ))}
        <p className="hint">With none chosen, the default applies.</p>
      </fieldset>
    </Fold>
  );
}

/** Adds an endpoint, or edits the one given. */
export function EndpointForm({ app, endpoint }: { app: App; endpoint?: Endpoint }): ReactNode {
  const [kind, setKind] = useState<(typeof KINDS)[number]>("HTTP");
  const isHttp = endpoint ? endpoint.kind === "http" : kind === "HTTP";
  const submit = (values: FormValues): Promise<Endpoint> => {
    const body = fieldsOf(values, isHttp, endpoint);
    if (endpoint)
      return ok(
        apiOf(app).PATCH("/api/v1/app/{app}/endpoint/{endpoint}", { params: atEndpoint(app, endpoint.id), body }),
      );
    return ok(
      apiOf(app).POST("/api/v1/app/{app}/endpoint", {
        params: inApp(app),
        body: { ...body, kind: isHttp ? "http" : "pull" },
      }),
    );
  };
  const onDone = ({ id }: Endpoint): void => (endpoint ? toast("Endpoint saved.") : go(href(endpointPath(app, id))));
  return (
    <FormDialog
      title={endpoint ? "Edit endpoint" : "Add an endpoint"}
      action={endpoint ? "Save" : "Add endpoint"}
      submit={submit}
      onDone={onDone}
    >
      {!endpoint && app.kind === "tenant" && <Segments label="Kind" options={KINDS} value={kind} onChange={setKind} />}
      {isHttp && (
        <Input
          name="url"
          label="URL"
          required
          inputMode="url"
          placeholder="https://example.com/webhooks"
          defaultValue={endpoint?.url}
          hint={
            isPortal() && endpoint
              ? "A new URL may have to be proved yours before it gets messages."
              : "Each message is posted here, signed."
          }
        />
      )}
      {!isHttp && !endpoint && (
        <p className="muted">
          Messages wait here until your consumer fetches and acknowledges them, so it needs no public URL.
        </p>
      )}
      <TextArea
        name="description"
        label="Description"
        rows={2}
        placeholder="Optional"
        defaultValue={endpoint?.description}
      />
      <TypePicker app={app} chosen={endpoint?.eventTypes ?? null} />
      <Fold label="Channels and payload filter">
        <Input
          name="channels"
          label="Channels"
          placeholder="All channels"
          hint="Separated by commas."
          defaultValue={endpoint?.channels?.join(", ")}
        />
        <TextArea
          name="filter"
          label="Payload filter"
          placeholder='{"field": "data.amount", "gte": 100}'
          hint="Only messages whose payload matches are delivered."
          defaultValue={endpoint?.filter ? pretty(endpoint.filter) : ""}
        />
      </Fold>
      {isHttp && <Limits endpoint={endpoint} />}
    </FormDialog>
  );
}
