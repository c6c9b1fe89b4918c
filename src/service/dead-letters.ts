import { Service } from "./service.ts";

export class DeadLetters extends Service {}
