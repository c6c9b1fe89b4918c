import type { ReactNode } from "react";
import { setQuery, usePlace } from "../../lib/router.ts";
import { Segments } from "../../ui/button.tsx";
import { Code } from "../../ui/code.tsx";
import { Page } from "../../ui/page.tsx";
import { Card, Facts } from "../../ui/surfaces.tsx";
import { SNIPPETS } from "./snippets.ts";

const LANGUAGES = Object.keys(SNIPPETS) as Array<keyof typeof SNIPPETS>;

export function VerifyingPage(): ReactNode {
  const asked = usePlace().query.language;
  const language = LANGUAGES.find((one) => one === asked) ?? "Node";
  const { install, verify, challenge } = SNIPPETS[language];
  return (
    <Page
      title="Verifying webhooks"
      note="Anyone can post to your URL. The signature shows that a request is ours."
      actions={
        <Segments
          label="Language"
          options={LANGUAGES}
          value={language}
          onChange={(language) => setQuery({ language })}
        />
      }
    >
      <div className="split">
        <div className="stack">
          <Card title="Check the signature">
            <p>
              Requests are signed by Standard Webhooks, unless the endpoint's settings name another scheme. Give its
              library the endpoint's secret, and the body as it arrived, before any JSON parser has touched it.
            </p>
            <Code raw text={install} what="command" />
            <Code raw text={verify} what="code" />
          </Card>
          <Card title="Answer the ownership challenge">
            <p>
              A request with a <code>webhook-challenge</code> header is no event: it asks whether the URL is yours.
              Answer 204, with this function's result in a <code>webhook-challenge-response</code> header.
            </p>
            <Code raw text={challenge} what="code" />
          </Card>
        </div>
        <div className="stack">
          <Card title="The headers">
            <Facts
              facts={{
                "webhook-id": "The message's id. It stays the same in every retry.",
                "webhook-timestamp": "When this attempt was signed, in Unix seconds.",
                "webhook-signature": (
                  <>
                    One or more signatures, separated by spaces. Each is <code>v1,</code> and the base64 HMAC-SHA256 of{" "}
                    <code>id.timestamp.body</code>.
                  </>
                ),
              }}
            />
          </Card>
          <Card flush title="A good receiver">
            <ul className="list small">
              <li>
                <strong>Answers 2xx quickly.</strong> Store the event, answer, and do slow work afterwards. Any other
                answer is retried.
              </li>
              <li>
                <strong>Expects repeats.</strong> Remember each <code>webhook-id</code>, and skip one that you have
                handled.
              </li>
              <li>
                <strong>Does not rely on order,</strong> unless the endpoint is set to deliver in order.
              </li>
            </ul>
          </Card>
        </div>
      </div>
    </Page>
  );
}
