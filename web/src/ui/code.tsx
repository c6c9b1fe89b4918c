import { type ReactNode, useMemo } from "react";
import { formatCount } from "../lib/format.ts";
import { isJson, layOut } from "../lib/json.ts";
import { CopyButton } from "./copy.tsx";

/** More than this many characters would make the page slow: first to colour, then to show at all. */
const MOST_COLOURED = 50_000;
const MOST_SHOWN = 500_000;

function formatted(text: string): ReactNode {
  if (text.length > MOST_SHOWN || !isJson(text)) return text.slice(0, MOST_SHOWN);
  const tokens = layOut(text);
  if (text.length > MOST_COLOURED) return tokens.map((token) => token.text).join("");
  let offset = 0;
  return tokens.map(({ kind, text }) => {
    offset += text.length;
    return kind === "plain" ? (
      text
    ) : (
      <span key={offset} className={kind}>
        {text}
      </span>
    );
  });
}

/** Shows text, indented if it is JSON and not `raw`. The copy is always the text as given. */
export function Code({ text, what, raw }: { text: string; what: string; raw?: boolean }): ReactNode {
  const content = useMemo(() => (raw ? text.slice(0, MOST_SHOWN) : formatted(text)), [text, raw]);
  return (
    <div className="code" data-raw={raw}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0}>{content}</pre>
      <CopyButton text={text} label={`Copy ${what}`} />
      {text.length > MOST_SHOWN && (
        <p className="card-foot muted small">
          Showing {formatCount(MOST_SHOWN)} of {formatCount(text.length)} characters. The copy has them all.
        </p>
      )}
    </div>
  );
}

/** A sentence from the API, which puts names in backticks. */
export function Marked({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]*)`|[^`]+/g)].map(({ 0: plain, 1: name, index }) =>
    name === undefined ? plain : <code key={index}>{name}</code>,
  );
}
