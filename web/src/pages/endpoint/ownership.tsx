import { type ReactNode, useState } from "react";
import { apiOf, atEndpoint, ok } from "../../api/client.ts";
import { EVERY, useApi } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import type { EndpointProps } from "../../api/types.ts";
import { href } from "../../lib/router.ts";
import { ActionButton } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { FormDialog, show } from "../../ui/dialog.tsx";
import { Input } from "../../ui/fields.tsx";
import { Card, Notice } from "../../ui/surfaces.tsx";
import { Ago } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";

const PROVED = "Ownership proved. Held messages are on their way.";

function CodeForm({ app, endpoint, trouble }: EndpointProps & { trouble?: string }): ReactNode {
  const params = atEndpoint(app, endpoint.id);
  return (
    <FormDialog
      title="Enter the code"
      action="Confirm"
      onDone={() => toast(PROVED)}
      submit={(values) =>
        ok(
          apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/ownership/confirm", {
            params,
            body: { code: values.text("code") },
          }),
        )
      }
    >
      {trouble && (
        <Notice tone="warn" title="The code may not have arrived">
          {trouble}
        </Notice>
      )}
      <p className="wrap">
        A <code>webhook.ownership_code</code> event was sent to {endpoint.url}. Find it in the receiver's logs, and
        paste its <code>data.code</code> here.
      </p>
      <Input name="code" label="Code" required placeholder="XXXX-XXXX-XXXX-XXXX" />
    </FormDialog>
  );
}

/** The two ways to prove that a URL is one's own. Messages are held until then. */
export function OwnershipCard({ app, endpoint }: EndpointProps): ReactNode {
  const params = atEndpoint(app, endpoint.id);
  const { data } = useApi(
    ["ownership", params],
    () => apiOf(app).GET("/api/v1/app/{app}/endpoint/{endpoint}/ownership", { params }),
    EVERY.often,
  );
  const [refusal, setRefusal] = useState<string>();
  const challenge = async (): Promise<void> => {
    const { passed, detail } = await ok(
      apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/ownership/challenge", { params }),
    );
    if (passed) toast(PROVED);
    else setRefusal(detail);
  };
  const sendCode = async (): Promise<void> => {
    const { delivered, detail } = await ok(
      apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/ownership/code", { params }),
    );
    show(<CodeForm app={app} endpoint={endpoint} trouble={delivered ? undefined : detail} />);
  };
  const vouch = (): Promise<unknown> =>
    ok(apiOf(app).PATCH("/api/v1/app/{app}/endpoint/{endpoint}", { params, body: { verified: true } }));
  const mayAct = can("manage-endpoint");
  return (
    <Card
      title="Prove that this URL is yours"
      actions={
        <>
          <span className="hint">Messages are held until then.</span>
          {can("admin") && (
            <ActionButton small run={vouch} done="Held messages are on their way.">
              Vouch for it
            </ActionButton>
          )}
        </>
      }
    >
      <div className="halves">
        <div className="stack tight">
          <h3>With a code</h3>
          <p className="muted small">
            A one-time code is posted to the URL, and you paste it back here. The receiver needs no change.
          </p>
          {mayAct && (
            <div className="row">
              <ActionButton look="primary" run={sendCode}>
                Send a code
              </ActionButton>
              {data?.codeExpiresAt && (
                <Button onClick={() => show(<CodeForm app={app} endpoint={endpoint} />)}>Enter the code</Button>
              )}
            </div>
          )}
        </div>
        <div className="stack tight">
          <h3>With a challenge</h3>
          <p className="muted small">
            The receiver <a href={href("/verifying")}>answers a challenge</a> with the signing secret.
            {data?.nextChallengeAt && (
              <>
                {" "}
                The next one goes out <Ago date={data.nextChallengeAt} />.
              </>
            )}
          </p>
          {mayAct && (
            <div className="row">
              <ActionButton run={challenge}>Send a challenge</ActionButton>
            </div>
          )}
          {refusal ? (
            <Notice tone="warn">{refusal}</Notice>
          ) : (
            data?.lastChallenge && (
              <p className="hint">
                Last tried <Ago date={data.lastChallenge.timestamp} />. {data.lastChallenge.detail}
              </p>
            )
          )}
        </div>
      </div>
    </Card>
  );
}
