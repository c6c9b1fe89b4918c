import { Service } from "./service.ts";

export class Audit extends Service {}
