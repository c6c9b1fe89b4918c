import type { ReactNode } from "react";
import type { App } from "../api/types.ts";
import { homeOf } from "../lib/paths.ts";
import { match, type Routes, usePlace } from "../lib/router.ts";
import { DeadLetters } from "../parts/dead-letters.tsx";
import { MessageList } from "../parts/message-list.tsx";
import { type Link, Page, type PageProps, Tabs, useCurrent } from "../ui/page.tsx";
import { EndpointPage } from "./endpoint/endpoint.tsx";
import { EndpointList } from "./endpoint/list.tsx";
import { MessagePage } from "./message/message.tsx";

export function detailRoutes(app: App): Routes {
  return {
    [`${homeOf(app)}/endpoints/*/**`]: (id) => <EndpointPage app={app} id={id} />,
    [`${homeOf(app)}/messages/*`]: (id) => <MessagePage app={app} id={id} />,
  };
}

type Tab = [segment: string, label: string, content: ReactNode];

export function commonTabs(app: App): Tab[] {
  return [
    ["endpoints", "Endpoints", <EndpointList key="endpoints" app={app} />],
    ["messages", "Messages", <MessageList key="messages" app={app} />],
    ["dead-letters", "Dead letters", <DeadLetters key="dead-letters" app={app} />],
  ];
}

/** The pages under an application of any kind: its tabs, or one of its endpoints or messages. */
export function Section({ app, tabs, ...page }: Omit<PageProps, "children"> & { app: App; tabs: Tab[] }): ReactNode {
  const links = tabs.map(([segment, label]): Link => [`${homeOf(app)}/${segment}`, label]);
  const current = useCurrent(links.map(([path]) => path));
  const [, , content] = tabs[links.findIndex(([path]) => path === current)] ?? tabs[0] ?? [];
  return (
    match(detailRoutes(app), usePlace().path) ?? (
      <Page {...page}>
        <Tabs label={page.title} links={links} />
        {content}
      </Page>
    )
  );
}
