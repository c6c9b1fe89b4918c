import { type ReactNode, useEffect } from "react";
import { href, usePlace } from "../lib/router.ts";

export type Link = readonly [path: string, label: string];

export interface PageProps {
  title: string;
  badge?: ReactNode;
  note?: ReactNode;
  crumbs?: readonly Link[];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, note, crumbs, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Webhooks`;
  }, [title]);
  return (
    <div className="stack">
      <div className="page-head">
        <div className="page-title">
          {crumbs && (
            <nav aria-label="Breadcrumb">
              <ol className="crumbs">
                {crumbs.map(([path, label]) => (
                  <li key={path}>
                    <a className="clip" href={href(path)}>
                      {label}
                    </a>
                  </li>
                ))}
              </ol>
            </nav>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {note && <div className="muted">{note}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** Of these paths, the longest that the current place is at or under. */
export function useCurrent(paths: readonly string[]): string | undefined {
  const { path } = usePlace();
  return paths.filter((one) => path === one || path.startsWith(`${one}/`)).sort((a, b) => b.length - a.length)[0];
}

/** In a narrow window the tabs scroll sideways. */
function centre(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft + (tab.offsetWidth - innerWidth) / 2 });
}

export function Tabs({ label, links }: { label: string; links: readonly Link[] }): ReactNode {
  const current = useCurrent(links.map(([path]) => path)) ?? links[0]?.[0];
  return (
    <nav className="tabs" aria-label={label}>
      {links.map(([path, text]) => (
        <a
          key={path}
          ref={path === current ? centre : undefined}
          href={href(path)}
          aria-current={path === current ? "page" : undefined}
        >
          {text}
        </a>
      ))}
    </nav>
  );
}
