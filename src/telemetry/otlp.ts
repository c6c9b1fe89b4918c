type Environment = Record<string, string | undefined>;

function setting(environment: Environment, name: string): string | undefined {
  return environment[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
}

function wantsTraces(environment: Environment): boolean {
  if (setting(environment, "SDK_DISABLED") === "true") return false;
  const exporters = setting(environment, "TRACES_EXPORTER");
  if (exporters) return exporters.split(/\s*,\s*/).includes("otlp");
  return ["EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT"].some((name) => setting(environment, name));
}

/**
 * Exports this process's spans if the standard `OTEL_*` variables ask for it, and otherwise loads nothing. The SDK
 * reads the rest of them from `process.env`. Returns the function that sends the last spans.
 */
export async function exportTraces(environment: Environment): Promise<() => Promise<void>> {
  if (!wantsTraces(environment)) return async () => {};
  const protocol =
    setting(environment, "EXPORTER_OTLP_TRACES_PROTOCOL") ??
    setting(environment, "EXPORTER_OTLP_PROTOCOL") ??
    "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    throw new Error(`OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json, not ${JSON.stringify(protocol)}`);
  }
  return (await import("./otlp-sdk.ts")).startSdk(protocol === "http/json");
}
