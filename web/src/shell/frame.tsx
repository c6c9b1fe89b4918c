import { Compass, LogOut, Search } from "lucide-react";
import { type FormEvent, type ReactNode, useEffect, useRef } from "react";
import { signOut } from "../api/session.ts";
import { go, href, match, type Routes, usePlace } from "../lib/router.ts";
import mark from "../mark.svg";
import { useAction } from "../ui/action.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Dialogs } from "../ui/dialog.tsx";
import { Page } from "../ui/page.tsx";
import { Boundary, Empty } from "../ui/states.tsx";
import { Card } from "../ui/surfaces.tsx";
import { Toasts } from "../ui/toast.tsx";

// What the dashboard and the portal have in common around their pages.

export function Wordmark(): ReactNode {
  return (
    <>
      <img src={mark} alt="" width={24} height={24} />
      Hookwright
    </>
  );
}

export function SkipButton(): ReactNode {
  return (
    <span className="skip">
      <Button onClick={() => document.querySelector("main")?.focus()}>Skip to content</Button>
    </span>
  );
}

export function SignOutButton(): ReactNode {
  return <IconButton icon={LogOut} label="Sign out" onClick={useAction(signOut).run} />;
}

export function SearchBox({ placeholder }: { placeholder: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest("input, textarea, select");
      if (event.key === "k" ? !(event.metaKey || event.ctrlKey) : event.key !== "/" || isTyping) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);
  const search = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    // An id copied from a log or from JSON often comes with its quotes.
    const id = input.current?.value.trim().replace(/^["'`](.*)["'`],?$/, "$1");
    if (id) go(href("/search", { id }));
    event.currentTarget.reset();
  };
  return (
    <search className="search">
      <form onSubmit={search}>
        <Search />
        <input
          ref={input}
          className="input"
          aria-label="Search by id"
          placeholder={placeholder}
          autoComplete="off"
          spellCheck={false}
          enterKeyHint="search"
        />
        <kbd aria-hidden>/</kbd>
      </form>
    </search>
  );
}

function NotFound(): ReactNode {
  return (
    <Card flush>
      <Empty
        icon={Compass}
        title="There is no such page"
        action={
          <a className="button" href={href("/")}>
            Go to the start
          </a>
        }
      />
    </Card>
  );
}

export function Main({ routes }: { routes: Routes }): ReactNode {
  const { path } = usePlace();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    // What a browser does when it loads a page.
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <main ref={main} className="page" tabIndex={-1}>
      <Boundary key={path}>
        {match(routes, path) ?? (
          <Page title="Not found">
            <NotFound />
          </Page>
        )}
      </Boundary>
      <Dialogs />
      <Toasts />
    </main>
  );
}
