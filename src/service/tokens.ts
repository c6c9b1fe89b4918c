import { Service } from "./service.ts";

export class Tokens extends Service {}
