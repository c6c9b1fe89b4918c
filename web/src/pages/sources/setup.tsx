import { Eye, EyeOff, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, ok } from "../../api/client.ts";
import { EVERY, useApi } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import type { Source } from "../../api/types.ts";
import { formatCount } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { Marked } from "../../ui/code.tsx";
import { Copyable, CopyButton } from "../../ui/copy.tsx";
import { FormDialog, show } from "../../ui/dialog.tsx";
import { Select } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Card, Facts, Notice } from "../../ui/surfaces.tsx";
import { Ago } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";
import { SourceForm, useProviders } from "./form.tsx";

const GRACE_PERIODS = [
  ["172800", "For 48 hours"],
  ["3600", "For 1 hour"],
  ["0", "Not at all: it has leaked"],
] as const;

function IngestUrl({ source: { id, ingestUrl, ingestToken } }: { source: Source }): ReactNode {
  const [shown, setShown] = useState(false);
  if (!ingestUrl)
    return (
      <Card title="Ingest URL">
        <p className="hint">It holds a secret, so only an admin sees it.</p>
      </Card>
    );
  const rotation = (
    <FormDialog
      title="Rotate the ingest URL"
      action="Rotate URL"
      onDone={() => toast("URL rotated. Give the new one to the provider.")}
      submit={(values) =>
        ok(
          api.POST("/ingest/api/v1/source/{app}/token/rotate", {
            params: { path: { app: id } },
            body: { gracePeriodSeconds: values.number("gracePeriodSeconds") },
          }),
        )
      }
    >
      <Select name="gracePeriodSeconds" label="Keep accepting requests at the old URL" options={GRACE_PERIODS} />
    </FormDialog>
  );
  const actions = (
    <>
      <Button small icon={shown ? EyeOff : Eye} onClick={() => setShown(!shown)}>
        {shown ? "Hide" : "Reveal"}
      </Button>
      <Button small icon={RefreshCw} onClick={() => show(rotation)}>
        Rotate
      </Button>
    </>
  );
  return (
    <Card title="Ingest URL" actions={actions}>
      <span className="copybox">
        <code className="wrap">{shown ? ingestUrl : ingestUrl.replace(ingestToken ?? "", "••••••••")}</code>
        <CopyButton text={ingestUrl} label="Copy ingest URL" />
      </span>
    </Card>
  );
}

function Counts({ id }: { id: string }): ReactNode {
  const stats = useApi(
    ["source-stats", id],
    () => api.GET("/ingest/api/v1/source/{app}/stats", { params: { path: { app: id } } }),
    EVERY.often,
  );
  return (
    <Card title="So far">
      <Loaded query={stats}>
        {({ rejected, duplicates, superseded, gaps, reconciliations }) => (
          <Facts
            facts={{
              "Requests rejected": formatCount(rejected),
              "Duplicates dropped": formatCount(duplicates),
              "Stale snapshots skipped": formatCount(superseded),
              "Found by reconciliation": formatCount(gaps),
              ...Object.fromEntries(
                reconciliations.map(({ name, lastRunAt, lastError }) => [
                  `Reconciliation “${name}”`,
                  lastError ?? (lastRunAt ? <Ago key={name} date={lastRunAt} /> : "Not run yet"),
                ]),
              ),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function SetUp({ source }: { source: Source }): ReactNode {
  const provider = useProviders().data?.find(({ name }) => name === source.provider);
  const setSecret = can("admin") && (
    <Button onClick={() => show(<SourceForm source={source} />)}>Set the secret</Button>
  );
  return (
    <>
      {source.unsigned && (
        <Notice tone="warn" title="No signature is checked">
          Only the ingest URL keeps strangers out, so keep it secret.
        </Notice>
      )}
      {!source.unsigned && !source.hasSecret && (
        <Notice tone="warn" title="This source has no secret yet" actions={setSecret}>
          {source.verificationToken ? (
            <>
              The provider's handshake brought <Copyable text={source.verificationToken} what="verification token" />
            </>
          ) : (
            "Events are refused until it has one."
          )}
        </Notice>
      )}
      <div className="split">
        <div className="stack">
          <IngestUrl source={source} />
          {provider && (
            <Card title={`Set up ${provider.displayName}`}>
              <ol className="steps">
                {provider.steps.map((step) => (
                  <li key={step}>
                    <p>
                      <Marked text={step} />
                    </p>
                  </li>
                ))}
              </ol>
            </Card>
          )}
        </div>
        <div className="stack">
          <Counts id={source.id} />
          {provider && provider.caveats.length > 0 && (
            <Card flush title="Good to know">
              <ul className="list small">
                {provider.caveats.map((text) => (
                  <li key={text}>
                    <Marked text={text} />
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
