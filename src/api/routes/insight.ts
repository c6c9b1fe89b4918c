import {
  AttentionOut,
  AttentionQuery,
  MessageFeedOut,
  MessageFeedQuery,
  OverviewOut,
  OverviewQuery,
  SearchOut,
  SearchQuery,
} from "../../model/schemas/insight.ts";
import { CONFINED_READ, type Route, route } from "../route.ts";

export const insightRoutes: Route[] = [
  route({
    ...CONFINED_READ,
    id: "insight.overview",
    path: "/api/v1/overview",
    summary: "Traffic, latency and backlog over time",
    query: OverviewQuery,
    response: OverviewOut,
    handle: ({ services, query }) => services.insight.overview(query),
  }),
  route({
    ...CONFINED_READ,
    id: "insight.attention",
    path: "/api/v1/attention",
    summary: "List the endpoints and sources that need attention",
    query: AttentionQuery,
    response: AttentionOut,
    handle: ({ services, query }) => services.insight.attention(query),
  }),
  route({
    ...CONFINED_READ,
    id: "insight.search",
    path: "/api/v1/search",
    summary: "Find whatever has an id, across applications and sources",
    query: SearchQuery,
    response: SearchOut,
    handle: ({ services, query }) => services.insight.search(query.id),
  }),
  route({
    ...CONFINED_READ,
    id: "insight.messages",
    path: "/api/v1/msg",
    summary: "List or tail messages across applications and sources",
    query: MessageFeedQuery,
    response: MessageFeedOut,
    handle: ({ services, query }) => services.insight.messages(query),
  }),
];
