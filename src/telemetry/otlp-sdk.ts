import { trace } from "@opentelemetry/api";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { VERSION } from "../model/version.ts";
import { createLog } from "./log.ts";

/** The SDK would drop these failures in silence. */
function reporting(exporter: SpanExporter): SpanExporter {
  const log = createLog("warn");
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error) log.warn({ err: result.error, spans: spans.length }, "could not export traces");
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** No context manager is installed: the server names each span's parent, and so pays for no async hooks. */
export async function startSdk(asJson: boolean): Promise<() => Promise<void>> {
  const { OTLPTraceExporter } = await (asJson
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "hookwright", "service.version": VERSION }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(reporting(new OTLPTraceExporter()))],
  });
  trace.setGlobalTracerProvider(provider);
  // A failure to send the last spans has been logged already.
  return () => provider.shutdown().catch(() => {});
}
