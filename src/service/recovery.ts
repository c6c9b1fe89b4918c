import { Service } from "./service.ts";

export class Recovery extends Service {}
