import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { ApiError } from "../api/errors.ts";
import { useChange } from "../api/queries.ts";
import { FormValues } from "../lib/form-values.ts";
import { createStore } from "../lib/store.ts";
import { Button, IconButton } from "./button.tsx";
import { FormError } from "./fields.tsx";
import { Notice } from "./surfaces.tsx";

const current = createStore<ReactNode>(null);

/** Opens a dialog, in place of the one that is open. */
export const show = current.set;
const close = (): void => show(null);
addEventListener("hashchange", close);

/** The one dialog element. The browser traps focus in it, closes it on Escape and gives focus back. */
export function Dialogs(): ReactNode {
  const content = current.use();
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (!content) return element.current?.close();
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>(".dialog-body .input, .dialog-foot button")?.focus();
  }, [content]);
  return (
    <dialog
      ref={element}
      className="dialog"
      aria-labelledby="dialog-title"
      onClose={(event) => event.currentTarget.open || close()}
    >
      {content}
    </dialog>
  );
}

export function Dialog({
  title,
  footer,
  children,
}: {
  title: string;
  footer?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="dialog-head">
        <h2 id="dialog-title" className="wrap">
          {title}
        </h2>
        <IconButton small icon={X} label="Close" onClick={close} />
      </div>
      <div className="dialog-body stack">{children}</div>
      <div className="dialog-foot">
        {footer ?? (
          <Button look="primary" onClick={close}>
            Done
          </Button>
        )}
      </div>
    </>
  );
}

interface FormDialogProps<Result> {
  title: string;
  /** The submit button's words. */
  action: string;
  danger?: boolean;
  submit(values: FormValues): Promise<Result>;
  /** Runs after the dialog has closed, so it may open another. */
  onDone?(result: Result): void;
  children: ReactNode;
}

export function FormDialog<Result>({
  title,
  action,
  danger,
  submit,
  onDone,
  children,
}: FormDialogProps<Result>): ReactNode {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const { mutate, error, isPending } = useChange(submit, (result) => {
    close();
    onDone?.(result);
  });
  const isShownByField =
    error instanceof ApiError &&
    error.problems.some(({ loc }) => form.current?.querySelector(`.input[name="${CSS.escape(loc[1] ?? "")}"]`));

  useEffect(() => {
    const field = error && form.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    field?.closest("details")?.setAttribute("open", "");
    if (field) field.focus();
    else if (error) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [error]);

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" form={id} look={danger ? "danger" : "primary"} disabled={isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer}>
      <form
        id={id}
        ref={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormValues(event.currentTarget));
        }}
      >
        {error && !isShownByField && <Notice tone="bad">{error.message}</Notice>}
        <FormError value={error}>{children}</FormError>
      </form>
    </Dialog>
  );
}
