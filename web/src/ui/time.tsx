import type { ReactNode } from "react";
import { formatDate, formatRelative, SECOND } from "../lib/format.ts";
import { createStore } from "../lib/store.ts";

const now = createStore(Date.now());
setInterval(() => document.hidden || now.set(Date.now()), SECOND);

export function Ago({ date }: { date: string }): ReactNode {
  return (
    <time className="nowrap" dateTime={date} title={`${formatDate(date)}\n${date}`}>
      {formatRelative(date, now.use())}
    </time>
  );
}

export function When({ date }: { date: string }): ReactNode {
  return (
    <time className="nowrap" dateTime={date} title={date}>
      {formatDate(date)}
    </time>
  );
}
