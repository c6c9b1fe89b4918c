import { Service } from "./service.ts";

export class Sources extends Service {}
