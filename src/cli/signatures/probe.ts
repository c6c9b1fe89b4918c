import { providerInfo } from "../../signing/provider-info.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { messageOf, usageError } from "../frame/errors.ts";
import { type HttpAnswer, isSuccess, parseUrl, shownUrl } from "../frame/http.ts";
import { bytesOption, secretOption } from "../frame/input.ts";
import { bold, dim, formatSpan, plural, yellow } from "../frame/text.ts";
import { duration } from "../frame/values.ts";
import { excerpt, FAILED, PASSED } from "../outcome.ts";
import { type Check, checksFor } from "./checks.ts";
import { post } from "./post.ts";
import { providerNamed, secretFor } from "./provider.ts";

interface ProbeInput {
  url: string;
  provider: string;
  secret?: string;
  oldSecret?: string;
  type?: string;
  body?: string;
  timeout: string;
}

interface Verdict {
  result: "pass" | "warn" | "fail";
  advice?: string;
}

const MARKS = { pass: PASSED, warn: yellow("!"), fail: FAILED };
/** The shortest time-out among the well-known providers. */
const SLOW_MS = 3000;

function judge({ expect, fault }: Check, { status, ms }: HttpAnswer): Verdict {
  if (expect === "refuse") {
    if (isSuccess(status)) return { result: "fail", advice: fault };
    if (status === 429) return { result: "warn", advice: "A rate limit answered, so this was not tested." };
    if (status < 500) return { result: "pass" };
    return { result: "warn", advice: "Refused, but by an error of its own. Answer 400 or 401." };
  }
  if (status >= 300 && status < 400)
    return { result: "fail", advice: "Senders follow no redirects. Use the final URL." };
  if (!isSuccess(status)) return { result: "fail", advice: fault };
  if (ms < SLOW_MS) return { result: "pass" };
  return { result: "warn", advice: "Some senders give up after 3s. Store the event, answer, and do the work later." };
}

export async function probe(cli: Cli, input: ProbeInput): Promise<number> {
  const { out } = cli;
  const url = parseUrl("the URL", input.url);
  const timeout = duration("--timeout", input.timeout);
  const provider = providerNamed(input.provider);
  const secret = providerInfo(provider).canSign ? await secretFor(cli, provider, input.secret) : undefined;
  if (secret === undefined) throw usageError(`probe needs a scheme with a shared secret, and ${provider} has none`);
  const checks = checksFor({
    provider,
    secret,
    oldSecret: await secretOption(cli, input.oldSecret),
    url: url.href,
    type: input.type,
    body: input.body === undefined ? undefined : await bytesOption(cli, input.body),
  });

  out.line("Probing ", bold(shownUrl(url)), ` as ${provider}`);
  const results: Array<Verdict & { check: string; expect: string; status: number | null }> = [];
  for (const check of checks) {
    const isFirst = results.length === 0;
    const answer = await post(check.request, timeout).catch((error) =>
      isFirst ? Promise.reject(error) : messageOf(error),
    );
    const isAnswer = typeof answer !== "string";
    const verdict: Verdict = isAnswer
      ? judge(check, answer)
      : { result: "fail", advice: `It may have crashed: ${answer}` };
    results.push({ check: check.name, expect: check.expect, status: isAnswer ? answer.status : null, ...verdict });
    const outcome = isAnswer
      ? `${isSuccess(answer.status) ? "accepted" : "refused"} with ${answer.status}`
      : "no answer";
    out.line(
      "  ",
      MARKS[verdict.result],
      ` ${check.name.padEnd(30)} ${outcome}`,
      isAnswer && dim(`  ${formatSpan(answer.ms)}`),
    );
    if (verdict.advice) out.line("      ", verdict.advice);
    if (isAnswer && verdict.advice && answer.body.length > 0) out.line(dim(`      ← ${excerpt(answer.body)}`));
    // A receiver that refuses everything would seem to pass the rest.
    if (isFirst && verdict.result === "fail") break;
  }

  const count = (wanted: string): number => results.filter(({ result }) => result === wanted).length;
  const notRun = checks.length - results.length;
  const summary = `${count("pass")} passed, ${count("fail")} failed, ${plural(count("warn"), "warning")}`;
  out.line(bold(summary), notRun > 0 && `, ${notRun} not run`);
  if (notRun === 0)
    out.line(dim("Whether the duplicate took effect only once cannot be seen from outside: check your data."));
  out.json({ passed: count("fail") === 0, provider, results, notRun });
  return count("fail") === 0 ? EXIT.ok : EXIT.failed;
}
