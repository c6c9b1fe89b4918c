import { ExternalLink, Link2Off, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { can } from "../../api/session.ts";
import type { App } from "../../api/types.ts";
import { Charts, RangePicker, Totals, useActivity } from "../../parts/activity.tsx";
import { Button } from "../../ui/button.tsx";
import { Copyable } from "../../ui/copy.tsx";
import { show } from "../../ui/dialog.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AddEndpoint } from "../endpoint/list.tsx";
import { DeleteAppForm, ExpireLinksForm, PortalLinkForm } from "./forms.tsx";

// What an application's page and a source's have in common.

export function AppActivity({ app }: { app: App }): ReactNode {
  const { range, overview } = useActivity({ app: app.id });
  return (
    <>
      <RangePicker range={range} />
      <Loaded query={overview}>
        {(data) => (
          <>
            <Totals overview={data} />
            <Charts overview={data} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function AppActions({ app, editor }: { app: App; editor: ReactNode }): ReactNode {
  return (
    can("admin") && (
      <>
        <Button icon={ExternalLink} onClick={() => show(<PortalLinkForm app={app} />)}>
          Portal link
        </Button>
        <AddEndpoint app={app} />
        <Menu
          items={[
            { label: "Edit", icon: Pencil, run: () => show(editor) },
            { label: "Expire portal links", icon: Link2Off, run: () => show(<ExpireLinksForm app={app} />) },
            { label: "Delete", icon: Trash2, danger: true, run: () => show(<DeleteAppForm app={app} />) },
          ]}
        />
      </>
    )
  );
}

export function Identity({ app }: { app: App }): ReactNode {
  return (
    <span className="row">
      {app.uid && <Copyable text={app.uid} what="uid" />}
      <Copyable text={app.id} what="id" />
    </span>
  );
}
