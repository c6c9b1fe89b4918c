import { Eye, EyeOff, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { apiOf, atEndpoint, ok } from "../../api/client.ts";
import { can } from "../../api/session.ts";
import type { EndpointProps, Schemas } from "../../api/types.ts";
import { href } from "../../lib/router.ts";
import { ActionButton } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { Copyable } from "../../ui/copy.tsx";
import { FormDialog, show } from "../../ui/dialog.tsx";
import { Select } from "../../ui/fields.tsx";
import { Card, Facts } from "../../ui/surfaces.tsx";
import { When } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";

const GRACE_PERIODS = [
  ["86400", "For 24 hours"],
  ["3600", "For 1 hour"],
  ["604800", "For 7 days"],
  ["0", "Not at all: it has leaked"],
] as const;

/** The secret is fetched only when asked for, since each reveal is audited, and is never cached. */
export function SecretCard({ app, endpoint }: EndpointProps): ReactNode {
  const [secret, setSecret] = useState<Schemas["EndpointSecretOut"]>();
  const params = atEndpoint(app, endpoint.id);
  const reveal = async (): Promise<void> =>
    setSecret(await ok(apiOf(app).GET("/api/v1/app/{app}/endpoint/{endpoint}/secret", { params })));
  const rotation = (
    <FormDialog
      title="Rotate the signing secret"
      action="Rotate secret"
      submit={async (values) => {
        await ok(
          apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/secret/rotate", {
            params,
            body: { gracePeriodSeconds: values.number("gracePeriodSeconds") },
          }),
        );
        await reveal();
      }}
      onDone={() => toast("Secret rotated. Give the new one to the receiver.")}
    >
      <p>
        A new secret signs from now on. For a while the old one can sign beside it, so that the receiver has time to
        switch.
      </p>
      <Select name="gracePeriodSeconds" label="Keep signing with the old secret" options={GRACE_PERIODS} />
    </FormDialog>
  );
  const actions = (
    <>
      {secret && (
        <Button small icon={EyeOff} onClick={() => setSecret(undefined)}>
          Hide
        </Button>
      )}
      {!secret && can("view-secret") && (
        <ActionButton small icon={Eye} run={reveal}>
          Reveal
        </ActionButton>
      )}
      {can("rotate-secret") && (
        <Button small icon={RefreshCw} onClick={() => show(rotation)}>
          Rotate
        </Button>
      )}
    </>
  );
  return (
    <Card title="Signing secret" actions={actions}>
      <div className="stack tight">
        {secret ? (
          <Copyable boxed text={secret.key} what="secret" />
        ) : (
          <code className="copybox muted">{"•".repeat(28)}</code>
        )}
        {secret?.publicKey && secret.publicKey !== secret.key && (
          <Facts facts={{ "Public key": <Copyable text={secret.publicKey} what="public key" /> }} />
        )}
        {secret?.previousExpiresAt && (
          <p className="hint">
            The old secret also signs until <When date={secret.previousExpiresAt} />.
          </p>
        )}
        <p className="hint">
          The receiver uses it to <a href={href("/verifying")}>verify signatures</a>.
        </p>
      </div>
    </Card>
  );
}
