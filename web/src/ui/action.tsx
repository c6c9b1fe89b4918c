import type { ReactNode } from "react";
import { useChange } from "../api/queries.ts";
import { Button, type ButtonProps } from "./button.tsx";
import { toast } from "./toast.tsx";

/** A change that needs no form. Its outcome is a toast. */
export function useAction(run: () => Promise<unknown>, done?: string): { run(): void; isPending: boolean } {
  const { mutate, isPending } = useChange<void, unknown>(
    run,
    () => done && toast(done),
    (error) => toast(error.message, "bad"),
  );
  return { run: () => mutate(), isPending };
}

export function ActionButton({
  run,
  done,
  ...button
}: ButtonProps & { run(): Promise<unknown>; done?: string }): ReactNode {
  const action = useAction(run, done);
  return <Button {...button} aria-busy={action.isPending} onClick={() => action.isPending || action.run()} />;
}
