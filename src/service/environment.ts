import { Service } from "./service.ts";

export class Environment extends Service {}
