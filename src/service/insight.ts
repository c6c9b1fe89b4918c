import { Service } from "./service.ts";

export class Insight extends Service {}
