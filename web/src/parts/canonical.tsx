import { type ReactNode, useEffect } from "react";
import { href, replace, usePlace } from "../lib/router.ts";
import { Skeleton } from "../ui/states.tsx";

/** An address may name a thing by its uid. This swaps that for the id, which links use and which cannot be edited. */
export function Canonical({
  asked,
  actual,
  children,
}: {
  asked: string;
  actual: string;
  children: ReactNode;
}): ReactNode {
  const { path, query } = usePlace();
  useEffect(() => {
    if (asked !== actual) replace(href(actual + path.slice(asked.length), query));
  }, [asked, actual, path, query]);
  return asked === actual ? children : <Skeleton />;
}
