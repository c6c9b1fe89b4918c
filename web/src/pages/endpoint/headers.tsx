import { Eye, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { apiOf, atEndpoint, ok } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import type { EndpointProps } from "../../api/types.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { FormDialog, show } from "../../ui/dialog.tsx";
import { Input } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Card } from "../../ui/surfaces.tsx";

const PATH = "/api/v1/app/{app}/endpoint/{endpoint}/headers";

function Headers({ app, endpoint }: EndpointProps): ReactNode {
  const params = atEndpoint(app, endpoint.id);
  const query = useApi(["headers", params], () => apiOf(app).GET(PATH, { params }));
  const set = (name: string, value: string | null): Promise<unknown> =>
    ok(apiOf(app).PATCH(PATH, { params, body: { headers: { [name]: value } } }));
  const addition = (
    <FormDialog
      title="Set a header"
      action="Set header"
      submit={(values) => set(values.text("name"), values.text("value"))}
    >
      <Input name="name" label="Name" required placeholder="Authorization" />
      <Input
        name="value"
        label="Value"
        required
        hint="Stored encrypted. A value that is a credential is never shown again."
      />
    </FormDialog>
  );
  const removal = (name: string): ReactNode => (
    <FormDialog danger title="Remove the header?" action="Remove" submit={() => set(name, null)}>
      <p>
        Requests will no longer carry <code>{name}</code>.
      </p>
    </FormDialog>
  );
  return (
    <Card
      flush
      title="Custom headers"
      actions={
        <Button small icon={Plus} onClick={() => show(addition)}>
          Set header
        </Button>
      }
    >
      <Loaded query={query}>
        {({ headers, sensitive }) => {
          const rows = [...Object.entries(headers), ...sensitive.map((name) => [name, "••••••••"] as const)];
          return (
            <ul className="list">
              {rows.length === 0 && <li className="hint">None. Requests carry only the standard headers.</li>}
              {rows.map(([name, value]) => (
                <li key={name} className="row wrap">
                  <code>
                    {name}: <span className="muted">{value}</span>
                  </code>
                  <span className="push">
                    <IconButton small icon={Trash2} label={`Remove ${name}`} onClick={() => show(removal(name))} />
                  </span>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Card>
  );
}

/** Loaded only when asked for, since the audit log counts reading them as a reveal. */
export function HeadersCard(props: EndpointProps): ReactNode {
  const [shown, setShown] = useState(false);
  if (shown) return <Headers {...props} />;
  return (
    <Card
      title="Custom headers"
      actions={
        <Button small icon={Eye} onClick={() => setShown(true)}>
          Show
        </Button>
      }
    >
      <p className="hint">Sent with every request, such as a key that the receiver asks for.</p>
    </Card>
  );
}
