import { Service } from "./service.ts";

export class Pull extends Service {}
