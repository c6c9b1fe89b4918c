import { API_OPTIONS, DATABASE_OPTIONS, type Section, settingOptions } from "../frame/command.ts";

const TRANSFER_OPTIONS = {
  "--concurrency <n>": { description: "Applications to work on at once, 1 to 64", default: "8" },
  ...API_OPTIONS,
};
const DRY_RUN = { "--dry-run": "Say what would change, and change nothing" };
const SQLITE_OPTIONS = settingOptions("database", "encryptionKey");

export const UPKEEP: Section = {
  title: "Maintain",
  groups: { import: "Bring in configuration from a file or from Svix" },
  commands: [
    {
      name: "doctor",
      summary: "Check the settings, the database and the backlog, and say how to cure each fault",
      details:
        "Run it with the server's own settings. It changes nothing. It exits with 1 on a problem, and with 0 on warnings alone.",
      options: { "--strict": "Exit with 1 on a warning too", ...DATABASE_OPTIONS },
      examples: { "Check the installation in this folder": "hookwright doctor" },
      load: async () => (await import("./doctor/index.ts")).doctor,
    },
    {
      name: "migrate",
      summary: "Create or upgrade the tables",
      details: "For servers whose database role may not change tables. It needs no encryption key.",
      options: settingOptions("database", "databaseCa"),
      examples: { "As the role that owns the tables": "hookwright migrate --database postgres://owner@db/app" },
      load: async () => (await import("./database.ts")).migrate,
    },
    {
      name: "backup",
      summary: "Copy a SQLite database and its key, while it is in use",
      details: "Writes <file> and <file>.key, for their owner alone. Together they give away every signing secret.",
      arguments: { "<file>": "The backup to write" },
      options: {
        "--without-key": "Leave the key out, because it is kept elsewhere",
        "--force": "Replace an earlier backup of this name",
        ...SQLITE_OPTIONS,
      },
      examples: { "Back up the database in this folder": "hookwright backup backups/monday.db" },
      load: async () => (await import("./backup.ts")).backup,
    },
    {
      name: "restore",
      summary: "Put a backup and its key in the SQLite database's place",
      details: "Stop every process that uses the database first. What was pending at the backup is sent again.",
      arguments: { "<file>": "A file that `hookwright backup` wrote" },
      options: { "--force": "Replace the database that is there", ...SQLITE_OPTIONS },
      examples: { "Go back to Monday": "hookwright restore backups/monday.db --force" },
      load: async () => (await import("./backup.ts")).restore,
    },
    {
      name: "change-key",
      summary: "Encrypt every stored secret under a new key",
      details:
        "Stop the servers first. Give the new key in HOOKWRIGHT_NEW_ENCRYPTION_KEY; where a key file is in use, one is made for you. Signing secrets stay as they are.",
      options: { "--new-key <key>": "32 bytes, base64 (HOOKWRIGHT_NEW_ENCRYPTION_KEY)", ...DATABASE_OPTIONS },
      examples: { "Replace the key file of a SQLite database": "hookwright change-key" },
      load: async () => (await import("./database.ts")).changeKey,
    },
    {
      name: "copy",
      summary: "Move a whole SQLite installation to PostgreSQL",
      details:
        "Stop every process that uses the SQLite file first. It copies all or nothing, pending deliveries included, and leaves the file as it is.",
      options: {
        "--to <url>": { description: "A PostgreSQL database that Hookwright has not been used on", required: true },
        ...DATABASE_OPTIONS,
      },
      examples: { "Move the database in this folder": "hookwright copy --to postgres://hookwright@db/app" },
      load: async () => (await import("./copy.ts")).copy,
    },
    {
      name: "export",
      summary: "Write applications, endpoints, event types, sources and alert endpoints as JSON",
      arguments: { "[file]": "The file to write; without one, standard output" },
      options: {
        "--secrets": "Include signing secrets and custom headers",
        "--force": "Replace the file if it exists",
        ...TRANSFER_OPTIONS,
      },
      examples: {
        "For review or version control": "hookwright export hookwright.json",
        "For another server that must sign the same": "hookwright export --secrets secret.json",
      },
      load: async () => (await import("./configuration/export.ts")).exportConfiguration,
    },
    {
      name: "import config",
      summary: "Create or update what a file from `hookwright export` describes",
      details: "It deletes nothing, and a second run changes nothing.",
      arguments: { "<file>": "JSON, or - for standard input" },
      options: { ...DRY_RUN, ...TRANSFER_OPTIONS },
      examples: { "See what would change": "hookwright import config hookwright.json --dry-run" },
      load: async () => (await import("./configuration/import.ts")).importConfiguration,
    },
    {
      name: "import svix",
      summary: "Copy applications, endpoints and event types from Svix, with their ids, secrets and headers",
      details:
        "Endpoints keep the svix-* headers and Svix's time-out, and get no ownership challenge. It only reads from Svix, and lists what it could not read and what will behave differently. Run it again to go on after an interruption, or to catch up.",
      options: {
        "--from <url>": { description: "Svix's API, such as https://api.eu.svix.com", required: true },
        "--svix-token <token>": "A token for it (SVIX_AUTH_TOKEN)",
        "--timeout <duration>": { description: "How long Svix waits for your customers' endpoints", default: "30s" },
        "--journal <file>": {
          description: "Notes finished applications, so that a run can go on where it stopped",
          default: "hookwright-import-svix.jsonl",
        },
        ...DRY_RUN,
        ...TRANSFER_OPTIONS,
      },
      examples: {
        "Rehearse, with SVIX_AUTH_TOKEN set": "hookwright import svix --from https://api.eu.svix.com --dry-run",
      },
      load: async () => (await import("./configuration/svix.ts")).importSvix,
    },
  ],
};
