export interface Problem {
  loc: string[];
  msg: string;
}

/** A refusal by the API. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export function errorOf(status: number, body: unknown): ApiError {
  const { detail } = (body ?? {}) as { detail?: string | Problem[] };
  if (!Array.isArray(detail)) return new ApiError(status, detail ?? `The server answered with status ${status}.`);
  return new ApiError(
    status,
    detail.map(({ loc, msg }) => `${loc.slice(1).join(".")} ${msg}`.trim()).join("; "),
    detail,
  );
}

/** A refusal of one field, made before anything is sent. */
export function fieldError(name: string, msg: string): ApiError {
  return errorOf(422, { detail: [{ loc: ["body", name], msg }] });
}
