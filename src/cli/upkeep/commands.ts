import type { Section } from "../frame/command.ts";

export const UPKEEP: Section = { title: "Maintain", commands: [] };
