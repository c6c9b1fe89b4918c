import type { components } from "./schema.d.ts";

export type Schemas = components["schemas"];

/** An application of any kind: a tenant, a source, or the one that holds the alerts. */
export type App = Schemas["AppRef"];
export type Attempt = Schemas["MessageAttemptOut"];
export type Cause = NonNullable<Attempt["cause"]>;
export type Destination = Schemas["MessageEndpointOut"];
export type Endpoint = Schemas["EndpointOut"];
export type EventType = Schemas["EventTypeOut"];
export type Message = Schemas["MessageOut"];
export type MessageSummary = Schemas["MessageSummaryOut"];
export type MessageState = MessageSummary["state"];
export type Overview = Schemas["OverviewOut"];
export type Provider = Schemas["ProviderOut"];
export type Session = Schemas["SessionOut"];
export type Source = Schemas["IngestSourceOut"];
export type Task = Schemas["BackgroundTaskOut"];

export interface EndpointProps {
  app: App;
  endpoint: Endpoint;
}
