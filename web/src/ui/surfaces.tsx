import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";

export type Tone = "good" | "warn" | "bad" | "info" | "neutral";

export const TONE_ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info, neutral: Info };

interface CardProps {
  title?: ReactNode;
  actions?: ReactNode;
  /** For a table or a list, which runs to the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {title && (
        <div className="card-head">
          <h2 className="wrap">{title}</h2>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      {flush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}

export function Badge({
  tone = "neutral",
  dot,
  children,
}: {
  tone?: Tone;
  dot?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="badge" data-tone={tone} data-dot={dot}>
      {children}
    </span>
  );
}

export function Chips({ names, most = names.length }: { names: readonly string[]; most?: number }): ReactNode {
  return (
    <span className="chips">
      {names.slice(0, most).map((name) => (
        <code key={name} className="chip">
          {name}
        </code>
      ))}
      {names.length > most && <span className="muted">+{names.length - most}</span>}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, actions, children }: NoticeProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div className="small">{children}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="card stats">{children}</dl>;
}

export function Stat({ label, value, note }: { label: string; value: ReactNode; note?: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd className="stat nowrap">{value}</dd>
      {note && <dd className="muted small">{note}</dd>}
    </div>
  );
}

export function Fold({ label, open, children }: { label: string; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <details className="fold" open={open}>
      <summary>{label}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
