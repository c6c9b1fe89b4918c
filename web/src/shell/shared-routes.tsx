import type { App } from "../api/types.ts";
import type { Routes } from "../lib/router.ts";
import { CatalogPage } from "../pages/catalog/catalog.tsx";
import { EventTypePage } from "../pages/catalog/event-type.tsx";
import { SearchPage } from "../pages/search.tsx";
import { VerifyingPage } from "../pages/verifying/verifying.tsx";
import { DeadLetters } from "../parts/dead-letters.tsx";
import { MessageList } from "../parts/message-list.tsx";
import { Page } from "../ui/page.tsx";

/** Pages of both the dashboard and, for its one application, the portal. */
export function sharedRoutes(app?: App): Routes {
  return {
    "/messages": () => (
      <Page title="Messages" note="Every event that was accepted, newest first.">
        <MessageList app={app} />
      </Page>
    ),
    "/dead-letters": () => (
      <Page title="Dead letters" note="Deliveries that ran out of attempts. Fix the cause, then replay them.">
        <DeadLetters app={app} />
      </Page>
    ),
    "/catalog": () => <CatalogPage />,
    "/catalog/*": (name) => <EventTypePage name={name} />,
    "/search": () => <SearchPage />,
    "/verifying": () => <VerifyingPage />,
  };
}
