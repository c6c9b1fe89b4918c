import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, SearchX } from "lucide-react";
import { Component, type ReactNode } from "react";
import { ApiError } from "../api/errors.ts";
import { Button } from "./button.tsx";
import { Notice, type Tone } from "./surfaces.tsx";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, tone = "neutral", action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty" data-tone={tone}>
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted small">{children}</p>}
      {action}
    </div>
  );
}

export function Skeleton(): ReactNode {
  return (
    <div className="skeleton" role="status">
      <span className="unseen">Loading</span>
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry(): void }): ReactNode {
  const status = error instanceof ApiError ? error.status : undefined;
  if (status === 404)
    return (
      <Empty icon={SearchX} title="Not found">
        {error.message}
      </Empty>
    );
  if (status === 403)
    return (
      <Empty icon={CircleAlert} title="Not allowed">
        {error.message}
      </Empty>
    );
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        tone="bad"
        title="This could not be loaded"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

/** Shows a query's data, or that it is loading, or why it failed. Data that could not be refreshed says so. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }): ReactNode {
  const { data, error, refetch } = query;
  if (data === undefined) return error ? <Failure error={error} retry={() => refetch()} /> : <Skeleton />;
  return (
    <>
      {error && (
        <Notice tone="warn" title="This may be out of date">
          {error.message}
        </Notice>
      )}
      {children(data)}
    </>
  );
}

/** Keeps a fault in one page from blanking the navigation. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
