import { FAILURE_CAUSES } from "../../../model/failure.ts";
import { CONFIRM_OPTIONS, LIST_OPTIONS, SCOPE_OPTIONS, WINDOW_OPTIONS } from "../../frame/command.ts";
import { group, WAIT } from "./group.ts";

const FILTER = {
  ...SCOPE_OPTIONS,
  "--type <type>": "An event type",
  "--cause <cause>": { description: "Why it died", choices: FAILURE_CAUSES },
  ...WINDOW_OPTIONS,
};
const SELECTION = {
  arguments: { "[messages...]": "Message ids or, with --app, event ids" },
  options: { ...FILTER, "--all": "Every dead letter", ...WAIT },
};

export const DEAD_LETTERS = group("dead-letter", () => import("../dead-letters.ts"), {
  list: {
    run: "list",
    summary: "List deliveries that were given up",
    options: { ...FILTER, ...LIST_OPTIONS },
    examples: { "One customer's, today": "hookwright dead-letter list --app acme --since 24h" },
  },
  summary: {
    run: "summary",
    summary: "Count them by endpoint and cause",
    options: FILTER,
    examples: { "Where the trouble is": "hookwright dead-letter summary" },
  },
  replay: {
    run: "replay",
    summary: "Send them again",
    details: "Exits 1 if some had to be skipped, as when their endpoint is disabled.",
    ...SELECTION,
    examples: {
      "After a fix": "hookwright dead-letter replay --app acme --endpoint main --since 6h",
      "One event": "hookwright dead-letter replay --app acme evt_1042",
    },
  },
  discard: {
    run: "discard",
    summary: "Give them up for good",
    ...SELECTION,
    options: { ...SELECTION.options, ...CONFIRM_OPTIONS },
    examples: { "Those older than a month": "hookwright dead-letter discard --until 30d" },
  },
});
