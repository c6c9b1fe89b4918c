import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, ok } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import type { Schemas } from "../api/types.ts";
import type { FormValues } from "../lib/form-values.ts";
import { DAY, sentence } from "../lib/format.ts";
import { Button } from "../ui/button.tsx";
import { Copyable } from "../ui/copy.tsx";
import { Dialog, FormDialog, show } from "../ui/dialog.tsx";
import { Check, Input, Select } from "../ui/fields.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { Badge, Card, Notice } from "../ui/surfaces.tsx";
import { Named, PagedTable } from "../ui/table.tsx";
import { Ago } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";

type Role = Schemas["TokenIn"]["role"];

const ROLES: Record<Role, string> = {
  send: "Sends messages, and nothing else.",
  support: "Reads history, with payloads and answers masked.",
  poll: "Fetches messages from pull endpoints.",
  metrics: "Reads /metrics, for Prometheus.",
  admin: "Does everything, and sees secrets.",
};
const LIFETIMES = [
  ["", "Never"],
  ["7", "In 7 days"],
  ["30", "In 30 days"],
  ["90", "In 90 days"],
  ["365", "In a year"],
] as const;

function showToken({ token }: Schemas["NewTokenOut"]): void {
  show(
    <Dialog title="Your new token">
      <Notice tone="warn">Copy it now. Only its hash is stored, so it cannot be shown again.</Notice>
      <Copyable boxed text={token} what="token" />
    </Dialog>,
  );
}

function TokenForm(): ReactNode {
  const submit = (values: FormValues): Promise<Schemas["NewTokenOut"]> => {
    const days = values.number("expiresAt");
    const expiresAt = days === null ? null : new Date(Date.now() + days * DAY).toISOString();
    return ok(
      api.POST("/api/v1/auth/token", {
        body: { name: values.text("name"), role: values.text("role") as Role, app: values.optional("app"), expiresAt },
      }),
    );
  };
  return (
    <FormDialog title="Create a token" action="Create token" submit={submit} onDone={showToken}>
      <Input name="name" label="Name" required placeholder="Billing service" />
      <fieldset className="field">
        <legend className="label">Role</legend>
        {Object.entries(ROLES).map(([role, hint]) => (
          <Check
            key={role}
            type="radio"
            name="role"
            value={role}
            label={sentence(role)}
            hint={hint}
            defaultChecked={role === "send"}
          />
        ))}
      </fieldset>
      <div className="halves">
        <Input name="app" label="Application" placeholder="All" hint="An id or uid binds it to that one." />
        <Select name="expiresAt" label="Expires" options={LIFETIMES} />
      </div>
    </FormDialog>
  );
}

function confirmRevoke({ id, name }: Schemas["TokenOut"]): void {
  show(
    <FormDialog
      danger
      title={`Revoke ${name}?`}
      action="Revoke"
      submit={() => ok(api.DELETE("/api/v1/auth/token/{id}", { params: { path: { id } } }))}
      onDone={() => toast("Token revoked.")}
    >
      <p>Whatever uses it stops working at once, and anyone signed in with it is signed out.</p>
    </FormDialog>,
  );
}

export function TokensPage(): ReactNode {
  const pages = usePages(["tokens"], (query) => api.GET("/api/v1/auth/token", { params: { query } }));
  return (
    <Page
      title="Tokens"
      note="Give each service and person a token of their own, with the least that they need."
      actions={
        <Button look="primary" icon={Plus} onClick={() => show(<TokenForm />)}>
          Create token
        </Button>
      }
    >
      <Card flush>
        <PagedTable
          label="Tokens"
          pages={pages}
          rowKey={({ id }) => id}
          columns={[
            { title: "Name", main: true, cell: ({ name, id }) => <Named name={name} note={id} /> },
            {
              title: "Role",
              width: 100,
              cell: ({ role }) => <Badge tone={role === "admin" ? "info" : "neutral"}>{sentence(role)}</Badge>,
            },
            {
              title: "Reaches",
              cell: ({ application }) => <span className="clip">{application?.name ?? "All applications"}</span>,
            },
            { title: "Created", width: 110, extra: true, cell: ({ createdAt }) => <Ago date={createdAt} /> },
            {
              title: "Expires",
              width: 100,
              labelled: true,
              cell: ({ expiresAt }) => (expiresAt ? <Ago date={expiresAt} /> : "Never"),
            },
            {
              title: "",
              width: 96,
              end: true,
              cell: (token) => (
                <Button small onClick={() => confirmRevoke(token)}>
                  Revoke
                </Button>
              ),
            },
          ]}
          empty={
            <Empty icon={KeyRound} title="No tokens yet">
              The token from the server's settings is not listed, and is changed there.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}
