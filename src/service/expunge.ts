import { Service } from "./service.ts";

export class Expunge extends Service {}
