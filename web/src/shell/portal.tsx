import { type ReactNode, useLayoutEffect } from "react";
import { can, session } from "../api/session.ts";
import type { App } from "../api/types.ts";
import type { Routes } from "../lib/router.ts";
import { AddEndpoint, EndpointList } from "../pages/endpoint/list.tsx";
import { detailRoutes } from "../pages/section.tsx";
import { type Link, Page, Tabs } from "../ui/page.tsx";
import { Badge } from "../ui/surfaces.tsx";
import { Main, SearchBox, SignOutButton, SkipButton } from "./frame.tsx";
import { sharedRoutes } from "./shared-routes.tsx";
import { applyBrandColour, ThemeButton } from "./theme.tsx";

const LINKS: Link[] = [
  ["/endpoints", "Endpoints"],
  ["/messages", "Messages"],
  ["/dead-letters", "Dead letters"],
  ["/catalog", "Event catalog"],
  ["/verifying", "Verifying"],
];

/** In an iframe, the page around the portal decides on the theme and on signing out. */
const IS_FRAMED = window.self !== window.top;

export function Portal({ app }: { app: App }): ReactNode {
  const { name, logo, color } = session().brand;
  useLayoutEffect(() => {
    if (color) applyBrandColour(color);
  }, [color]);
  const endpoints = (): ReactNode => (
    <Page
      title="Endpoints"
      note={`Where ${name ? `${name} sends` : "we send"} webhooks for ${app.name}.`}
      actions={<AddEndpoint app={app} />}
    >
      <EndpointList app={app} />
    </Page>
  );
  const routes: Routes = { "/": endpoints, "/endpoints": endpoints, ...detailRoutes(app), ...sharedRoutes(app) };
  return (
    <>
      <header className="portal-head">
        <SkipButton />
        <div className="portal-bar">
          <div className="brand">
            {logo && <img src={logo} alt="" />}
            <span className="clip">{name ?? "Webhooks"}</span>
            {!can("manage-endpoint") && !can("create-attempts") && <Badge>Read-only</Badge>}
          </div>
          <SearchBox placeholder="Search by message or event id" />
          {!IS_FRAMED && (
            <>
              <ThemeButton />
              <SignOutButton />
            </>
          )}
        </div>
        <div>
          <Tabs label="Main" links={LINKS} />
        </div>
      </header>
      <Main routes={routes} />
    </>
  );
}
