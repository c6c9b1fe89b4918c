import { Service } from "./service.ts";

export class Portal extends Service {}
