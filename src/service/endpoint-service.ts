import type { EndpointRoute } from "../delivery/endpoint-route.ts";
import { badRequest, notFound } from "../model/errors.ts";
import { Service } from "./service.ts";

/** A service that acts through one endpoint, and so needs its rules and its signer. */
export abstract class EndpointService extends Service {
  /** The endpoint as it is now, on any node. */
  protected async route(app: string, endpoint: string): Promise<EndpointRoute> {
    const { endpoints } = await this.app(app);
    const route = endpoints.find(({ record }) => record.id === endpoint || record.uid === endpoint);
    if (!route) throw notFound("Endpoint", String(endpoint));
    return route;
  }

  protected async enabledRoute(app: string, endpoint: string): Promise<EndpointRoute> {
    const route = await this.route(app, endpoint);
    if (route.record.disabledReason === null) return route;
    throw badRequest("The endpoint is disabled: enable it first", "endpoint_disabled");
  }
}
