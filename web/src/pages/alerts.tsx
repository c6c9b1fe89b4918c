import type { ReactNode } from "react";
import type { App } from "../api/types.ts";
import { AddEndpoint } from "./endpoint/list.tsx";
import { commonTabs, Section } from "./section.tsx";

const ALERTS: App = { id: "app_000000000000000000000alerts", uid: null, name: "Alerts", kind: "alerts" };

export function AlertsSection(): ReactNode {
  return (
    <Section
      app={ALERTS}
      title="Alerts"
      note="Hookwright's own webhooks, which tell you when something needs a person."
      actions={<AddEndpoint app={ALERTS} />}
      tabs={commonTabs(ALERTS)}
    />
  );
}
