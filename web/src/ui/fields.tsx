import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { ApiError } from "../api/errors.ts";
import { sentence } from "../lib/format.ts";

/** Why the form around a field was refused. */
export const FormError = createContext<Error | null>(null);

interface Labelled {
  /** The API's name for the value, by which a refusal finds its field. */
  name: string;
  label: string;
  hint?: ReactNode;
}

interface Wiring {
  id: string;
  name: string;
  className: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

function Field({ name, label, hint, children }: Labelled & { children(wiring: Wiring): ReactNode }): ReactNode {
  const id = useId();
  const error = use(FormError);
  const problem = error instanceof ApiError ? error.problems.find(({ loc }) => loc[1] === name) : undefined;
  return (
    <div className="field">
      <label className="label" htmlFor={id}>
        {label}
      </label>
      {children({ id, name, className: "input", "aria-invalid": Boolean(problem), "aria-describedby": `${id}-hint` })}
      <p id={`${id}-hint`} className={problem ? "problem" : "hint"} hidden={!problem && !hint}>
        {problem ? sentence(problem.msg) : hint}
      </p>
    </div>
  );
}

export function Input({ name, label, hint, ...rest }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field {...{ name, label, hint }}>
      {(wiring) => <input autoComplete="off" spellCheck={false} {...wiring} {...rest} />}
    </Field>
  );
}

export function TextArea({ name, label, hint, ...rest }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field {...{ name, label, hint }}>
      {(wiring) => <textarea rows={4} spellCheck={false} {...wiring} {...rest} />}
    </Field>
  );
}

export type Option = readonly [value: string, label: string];

export function Options({ options }: { options: readonly Option[] }): ReactNode {
  return options.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Select({
  name,
  label,
  hint,
  options,
  ...rest
}: Labelled & { options: readonly Option[] } & ComponentProps<"select">): ReactNode {
  return (
    <Field {...{ name, label, hint }}>
      {(wiring) => (
        <select {...wiring} {...rest}>
          <Options options={options} />
        </select>
      )}
    </Field>
  );
}

export function Check({
  label,
  hint,
  ...rest
}: { label: ReactNode; hint?: ReactNode } & ComponentProps<"input">): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      <span>
        <span className="wrap">{label}</span>
        {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}
