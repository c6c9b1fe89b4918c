// Where the API has each kind of application.
export const APPLICATIONS = "app";
export const SOURCES = "/ingest/api/v1/source";
export const ALERTS_ROUTE = "operational-webhook";
