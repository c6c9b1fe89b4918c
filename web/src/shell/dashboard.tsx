import {
  ArrowDownToLine,
  Bell,
  BookOpen,
  Boxes,
  ChartLine,
  Code,
  KeyRound,
  type LucideIcon,
  Mail,
  MailX,
  Menu,
  ScrollText,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { can, session } from "../api/session.ts";
import { href, type Routes, usePlace } from "../lib/router.ts";
import { AlertsSection } from "../pages/alerts.tsx";
import { ApplicationSection } from "../pages/applications/application.tsx";
import { ApplicationsPage } from "../pages/applications/list.tsx";
import { AuditPage } from "../pages/audit.tsx";
import { OverviewPage } from "../pages/overview/overview.tsx";
import { ReferencePage } from "../pages/reference.tsx";
import { SourcesPage } from "../pages/sources/list.tsx";
import { SourceSection } from "../pages/sources/source.tsx";
import { TokensPage } from "../pages/tokens.tsx";
import { IconButton } from "../ui/button.tsx";
import { useCurrent } from "../ui/page.tsx";
import { Main, SearchBox, SignOutButton, SkipButton, Wordmark } from "./frame.tsx";
import { sharedRoutes } from "./shared-routes.tsx";
import { ThemeButton } from "./theme.tsx";

const ROUTES: Routes = {
  "/": () => <OverviewPage />,
  "/apps": () => <ApplicationsPage />,
  "/apps/*/**": (id) => <ApplicationSection id={id} />,
  "/sources": () => <SourcesPage />,
  "/sources/*/**": (id) => <SourceSection id={id} />,
  "/alerts/**": () => <AlertsSection />,
  "/tokens": () => <TokensPage />,
  "/audit": () => <AuditPage />,
  "/reference": () => <ReferencePage />,
  ...sharedRoutes(),
};

interface Item {
  path: string;
  label: string;
  icon: LucideIcon;
  /** Begins a group. */
  heading?: string;
  admin?: boolean;
}

const ITEMS: Item[] = [
  { path: "/", label: "Overview", icon: ChartLine },
  { path: "/messages", label: "Messages", icon: Mail },
  { path: "/dead-letters", label: "Dead letters", icon: MailX },
  { path: "/apps", label: "Applications", icon: Boxes, heading: "Send and receive" },
  { path: "/sources", label: "Sources", icon: ArrowDownToLine },
  { path: "/catalog", label: "Event catalog", icon: BookOpen },
  { path: "/alerts", label: "Alerts", icon: Bell, heading: "Operate" },
  { path: "/tokens", label: "Tokens", icon: KeyRound, admin: true },
  { path: "/audit", label: "Audit log", icon: ScrollText, admin: true },
  { path: "/reference", label: "API reference", icon: Code },
];

function Sidebar(): ReactNode {
  const { path: place } = usePlace();
  // On a phone the menu stays open only until it has led somewhere.
  const [openAt, setOpenAt] = useState<string>();
  const open = openAt === place;
  const current = useCurrent(ITEMS.map(({ path }) => path));
  const { name, role, version } = session();
  return (
    <aside className="sidebar" data-open={open}>
      <SkipButton />
      <div className="brand">
        <Wordmark />
        <span className="drawer-button">
          <IconButton
            icon={Menu}
            label="Menu"
            aria-expanded={open}
            onClick={() => setOpenAt(open ? undefined : place)}
          />
        </span>
      </div>
      <nav className="nav" aria-label="Main">
        {ITEMS.filter(({ admin }) => !admin || can("admin")).map(({ path, label, icon: Icon, heading }) => (
          <div key={path}>
            {heading && <p>{heading}</p>}
            <a
              href={href(path)}
              aria-current={path === current ? "page" : undefined}
              onClick={() => setOpenAt(undefined)}
            >
              <Icon />
              {label}
            </a>
          </div>
        ))}
      </nav>
      <div className="account">
        <span className="clip small">{name}</span>
        <span className="note">
          Signed in as {role} · v{version}
        </span>
      </div>
    </aside>
  );
}

export function Dashboard(): ReactNode {
  return (
    <div className="shell">
      <Sidebar />
      <div>
        <header className="topbar">
          <SearchBox placeholder="Search by message, event or provider id" />
          <span className="push">
            <ThemeButton />
          </span>
          <SignOutButton />
        </header>
        <Main routes={ROUTES} />
      </div>
    </div>
  );
}
