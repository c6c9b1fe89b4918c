import { ALERTS_APP } from "../model/records.ts";
import { Attempts } from "./attempts.ts";
import { Endpoints } from "./endpoints.ts";
import { Messages } from "./messages.ts";
import { Service } from "./service.ts";

/** A service's methods without their first argument, the application. */
type OfAlerts<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (app: string, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

function ofAlerts<Methods extends object>(service: Methods): OfAlerts<Methods> {
  const bound = (target: Methods, name: string | symbol): unknown => {
    const member: unknown = Reflect.get(target, name);
    return typeof member === "function" ? member.bind(target, ALERTS_APP.id) : member;
  };
  return new Proxy(service, { get: bound }) as OfAlerts<Methods>;
}

/** Operational alerts are the messages of one built-in application, so these are the usual services for it. */
export class Alerts extends Service {
  /** Who gets alerts. */
  get endpoints(): OfAlerts<Endpoints> {
    return ofAlerts(new Endpoints(this.core, this.caller, "alerts"));
  }

  /** The alerts that were raised. */
  get messages(): Pick<OfAlerts<Messages>, "list" | "get"> {
    return ofAlerts(new Messages(this.core, this.caller, "alerts"));
  }

  get attempts(): OfAlerts<Attempts> {
    return ofAlerts(new Attempts(this.core, this.caller, "alerts"));
  }
}
