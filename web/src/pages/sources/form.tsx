import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, ok } from "../../api/client.ts";
import { useLoad } from "../../api/queries.ts";
import type { Provider, Source } from "../../api/types.ts";
import type { FormValues } from "../../lib/form-values.ts";
import { homeOf } from "../../lib/paths.ts";
import { go, href } from "../../lib/router.ts";
import { Marked } from "../../ui/code.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Input, type Option, Select } from "../../ui/fields.tsx";
import { Fold } from "../../ui/surfaces.tsx";
import { toast } from "../../ui/toast.tsx";

export function useProviders(): UseQueryResult<Provider[]> {
  return useLoad(["providers"], async () => (await ok(api.GET("/ingest/api/v1/provider"))).data);
}

export function SourceForm({ source }: { source?: Source }): ReactNode {
  const providers = useProviders().data ?? [];
  const [chosen, setChosen] = useState(source?.provider ?? "");
  const provider = providers.find(({ name }) => name === chosen);
  const submit = (values: FormValues): Promise<Source> => {
    const body = {
      name: values.optional("name") ?? provider?.displayName,
      uid: values.optional("uid"),
      secret: values.optional("secret") ?? undefined,
      verifyToken: values.optional("verifyToken") ?? undefined,
      tolerance: values.number("tolerance"),
    };
    if (source) return ok(api.PATCH("/ingest/api/v1/source/{app}", { params: { path: { app: source.id } }, body }));
    return ok(api.POST("/ingest/api/v1/source", { body: { ...body, provider: values.text("provider") } }));
  };
  const options = providers
    .map(({ name, displayName }): Option => [name, displayName])
    .sort((a, b) => a[1].localeCompare(b[1]));
  return (
    <FormDialog
      title={source ? "Edit source" : "Add a source"}
      action={source ? "Save" : "Add source"}
      submit={submit}
      onDone={({ id }) => (source ? toast("Source saved.") : go(href(homeOf({ id, kind: "source" }))))}
    >
      {!source && (
        <Select
          name="provider"
          label="Provider"
          required
          options={[["", "Choose…"], ...options]}
          onChange={(event) => setChosen(event.target.value)}
        />
      )}
      <div className="halves">
        <Input name="name" label="Name" placeholder={provider?.displayName} defaultValue={source?.name} />
        <Input
          name="uid"
          label="Uid"
          placeholder="Optional"
          hint="How your code names this source."
          defaultValue={source?.uid ?? ""}
        />
      </div>
      {chosen && provider?.secret !== "none" && (
        <Input
          name="secret"
          label="Secret"
          type="password"
          autoComplete="new-password"
          placeholder={source?.hasSecret ? "Unchanged" : undefined}
          hint={provider && <Marked text={provider.secretHint} />}
        />
      )}
      <Fold label="More settings">
        <Input
          name="tolerance"
          label="Tolerance"
          type="number"
          min={1}
          placeholder="The provider's"
          hint="Seconds that a request's timestamp may be off."
          defaultValue={source?.tolerance ?? ""}
        />
        {chosen === "meta" && (
          <Input name="verifyToken" label="Verify token" hint="The one that you give to Meta for its handshake." />
        )}
      </Fold>
    </FormDialog>
  );
}
