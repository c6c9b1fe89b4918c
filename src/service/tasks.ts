import { Service } from "./service.ts";

export class Tasks extends Service {}
