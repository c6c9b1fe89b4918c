import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { api, inApp, ok } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import type { App, Schemas } from "../../api/types.ts";
import type { FormValues } from "../../lib/form-values.ts";
import { homeOf } from "../../lib/paths.ts";
import { go, href } from "../../lib/router.ts";
import { Copyable } from "../../ui/copy.tsx";
import { Dialog, FormDialog, show } from "../../ui/dialog.tsx";
import { Check, Input, Select } from "../../ui/fields.tsx";
import { toast } from "../../ui/toast.tsx";

type Application = Schemas["ApplicationOut"];

export function ApplicationForm({ application }: { application?: Application }): ReactNode {
  const submit = (values: FormValues): Promise<Application> => {
    const body = {
      name: values.text("name"),
      uid: values.optional("uid"),
      throttleRate: values.number("throttleRate"),
    };
    return ok(
      application
        ? api.PATCH("/api/v1/app/{app}", { params: { path: { app: application.id } }, body })
        : api.POST("/api/v1/app", { body }),
    );
  };
  return (
    <FormDialog
      title={application ? "Edit application" : "Add an application"}
      action={application ? "Save" : "Add application"}
      submit={submit}
      onDone={({ id }) => (application ? toast("Application saved.") : go(href(homeOf({ id, kind: "tenant" }))))}
    >
      <Input name="name" label="Name" required placeholder="Acme" defaultValue={application?.name} />
      <Input
        name="uid"
        label="Uid"
        placeholder="Optional"
        hint="Your own id for this customer. The API takes it wherever it takes the application's id."
        defaultValue={application?.uid ?? ""}
      />
      <Input
        name="throttleRate"
        label="Messages a second"
        type="number"
        min={1}
        placeholder="No limit"
        hint="To each endpoint that sets no rate of its own."
        defaultValue={application?.throttleRate || ""}
      />
    </FormDialog>
  );
}

const LIFETIMES = [
  ["3600", "1 hour"],
  ["86400", "24 hours"],
  ["604800", "7 days"],
] as const;

function showLink({ url }: { url: string }): void {
  show(
    <Dialog title="The portal link">
      <p>Whoever has this link has its access until it expires.</p>
      <Copyable boxed text={url} what="link" />
      <div>
        <a className="button" href={url} target="_blank" rel="noreferrer">
          <ExternalLink />
          Open the portal
        </a>
      </div>
    </Dialog>,
  );
}

export function PortalLinkForm({ app }: { app: App }): ReactNode {
  const submit = (values: FormValues): Promise<{ url: string }> => {
    const request = {
      params: inApp(app),
      body: { expiry: values.number("expiry"), readOnly: values.checked("readOnly") },
    };
    return ok(
      app.kind === "source"
        ? api.POST("/ingest/api/v1/source/{app}/dashboard", request)
        : api.POST("/api/v1/auth/app-portal-access/{app}", request),
    );
  };
  return (
    <FormDialog title="Make a portal link" action="Make link" submit={submit} onDone={showLink}>
      <p className="wrap">The portal shows {app.name} its own endpoints and messages, and nothing else.</p>
      <Select name="expiry" label="Valid for" options={LIFETIMES} />
      <Check name="readOnly" label="Read-only" hint="No changes, no resending and no secrets." />
    </FormDialog>
  );
}

export function ExpireLinksForm({ app }: { app: App }): ReactNode {
  const path = app.kind === "source" ? "/ingest/api/v1/source/{app}/expire-all" : "/api/v1/auth/app/{app}/expire-all";
  return (
    <FormDialog
      danger
      title="Expire all portal links?"
      action="Expire links"
      submit={() => ok(api.POST(path, { params: inApp(app), body: {} }))}
      onDone={() => toast("All portal links have expired.")}
    >
      <p className="wrap">Everyone who has the portal of {app.name} open is signed out.</p>
    </FormDialog>
  );
}

export function DeleteAppForm({ app }: { app: App }): ReactNode {
  const isSource = app.kind === "source";
  const submit = async (values: FormValues): Promise<unknown> => {
    if (values.text("confirmation") !== app.name.trim()) throw fieldError("confirmation", "this is not its name");
    return ok(api.DELETE(isSource ? "/ingest/api/v1/source/{app}" : "/api/v1/app/{app}", { params: inApp(app) }));
  };
  return (
    <FormDialog
      danger
      title={`Delete ${app.name}?`}
      action="Delete"
      submit={submit}
      onDone={() => go(href(isSource ? "/sources" : "/apps"))}
    >
      <p>Its endpoints, messages and history go with it, and nothing more is delivered. This cannot be undone.</p>
      <Input name="confirmation" label="Type its name to confirm" required placeholder={app.name} />
    </FormDialog>
  );
}
