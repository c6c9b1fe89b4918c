import { Service } from "./service.ts";

export class Ownership extends Service {}
