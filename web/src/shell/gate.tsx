import { useMutation } from "@tanstack/react-query";
import { Link2Off } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { queries, SESSION_KEY, useLoad } from "../api/queries.ts";
import { loadSession, sessionKey, signIn } from "../api/session.ts";
import { FormValues } from "../lib/form-values.ts";
import { IS_PORTAL_PAGE, portalLink } from "../lib/portal-link.ts";
import { Button } from "../ui/button.tsx";
import { show } from "../ui/dialog.tsx";
import { Input } from "../ui/fields.tsx";
import { Empty, Failure, Skeleton } from "../ui/states.tsx";
import { Notice } from "../ui/surfaces.tsx";
import { Dashboard } from "./dashboard.tsx";
import { Wordmark } from "./frame.tsx";
import { Portal } from "./portal.tsx";
import { applyTheme, preferredTheme } from "./theme.tsx";

function SignIn(): ReactNode {
  const { mutate, error, isPending } = useMutation({ mutationFn: signIn });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(new FormValues(event.currentTarget).text("token"));
      }}
    >
      <div className="brand">
        <Wordmark />
      </div>
      <h1>Sign in</h1>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <Input
        name="token"
        label="Token"
        type="password"
        autoComplete="current-password"
        required
        autoFocus
        hint={
          <>
            An admin or support token. The first one is <code>HOOKWRIGHT_TOKEN</code>, or was printed when the server
            first started.
          </>
        }
      />
      <Button type="submit" look="primary" disabled={isPending}>
        Sign in
      </Button>
    </form>
  );
}

function LinkEnded(): ReactNode {
  return (
    <>
      <h1 className="unseen">Webhooks</h1>
      <Empty icon={Link2Off} title="This link is no longer valid">
        It has expired, or you have signed out. Open the webhook settings again from where you found them.
      </Empty>
    </>
  );
}

/** Whatever one caller has seen is dropped before the next can. */
function Forgetting({ children }: { children: ReactNode }): ReactNode {
  useLayoutEffect(
    () => () => {
      show(null);
      queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY });
    },
    [],
  );
  return children;
}

/** Shows the dashboard or the portal to a known caller, and the way in to anyone else. */
export function Gate(): ReactNode {
  const link = portalLink.use();
  const { data: session, error, refetch } = useLoad(sessionKey(), loadSession);
  useLayoutEffect(() => applyTheme(preferredTheme(link?.theme)), [link]);
  useLayoutEffect(() => {
    if (!session) document.title = "Webhooks";
  }, [session]);
  if (session)
    return (
      <Forgetting key={session.tokenId}>
        {session.application ? <Portal app={session.application} /> : <Dashboard />}
      </Forgetting>
    );
  if (session === undefined && !error)
    return (
      <main>
        <Skeleton />
      </main>
    );
  const entrance = IS_PORTAL_PAGE ? <LinkEnded /> : <SignIn />;
  return (
    <main className="gate">
      <div className="card">
        {error && session === undefined ? <Failure error={error} retry={() => refetch()} /> : entrance}
      </div>
    </main>
  );
}
