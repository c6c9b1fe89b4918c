import { sign } from "../../signing/index.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { usageError } from "../frame/errors.ts";
import { isSuccess, parseUrl } from "../frame/http.ts";
import { bytesOption } from "../frame/input.ts";
import { dim, formatSpan } from "../frame/text.ts";
import { duration, pairs } from "../frame/values.ts";
import { excerpt, FAILED, PASSED, statusText } from "../outcome.ts";
import { formatRequest } from "./capture.ts";
import { post } from "./post.ts";
import { providerNamed, secretFor } from "./provider.ts";

interface TriggerInput {
  provider: string;
  type?: string;
  to?: string;
  secret?: string;
  body?: string;
  id?: string;
  header?: string[];
  endpointId?: string;
  timeout: string;
  print?: boolean;
}

export async function trigger(cli: Cli, input: TriggerInput): Promise<number> {
  const { out } = cli;
  const { type, id, to, endpointId } = input;
  const provider = providerNamed(input.provider);
  if (to === undefined && !input.print) throw usageError("say where to send it with --to, or --print it");
  const request = sign({
    provider,
    type,
    id,
    endpointId,
    secret: await secretFor(cli, provider, input.secret),
    url: to === undefined ? undefined : parseUrl("--to", to).href,
    headers: pairs("--header", ":", input.header),
    body: input.body === undefined ? undefined : await bytesOption(cli, input.body),
  });
  if (input.print) {
    if (out.isJson) out.json({ ...request, body: request.body.toString() });
    else out.bytes(formatRequest(request));
    return EXIT.ok;
  }

  const { status, body, ms } = await post(request, duration("--timeout", input.timeout));
  out.line(dim("→ "), excerpt(request.body, 200));
  out.line(isSuccess(status) ? PASSED : FAILED, " ", statusText(status), ` in ${formatSpan(ms)}`);
  if (body.length > 0) out.line(dim("← "), excerpt(body, 500));
  out.json({ status, durationMs: Math.round(ms), response: body.toString(), sent: request.body.toString() });
  return isSuccess(status) ? EXIT.ok : EXIT.failed;
}
