import { Service } from "./service.ts";

export class Alerts extends Service {}
