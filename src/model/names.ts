// "." and ".." would be taken for path segments.
export const NAME_RULE = '1 to 256 letters, digits, "_", "." or "-", and not "." or ".."';
export const NAME = /^(?!\.\.?$)[\w.-]+$/;
export const NAME_LENGTH = 256;

/** Whether it can be an event type, an event id, a uid or an id. */
export function isName(value: unknown): value is string {
  return typeof value === "string" && value.length <= NAME_LENGTH && NAME.test(value);
}
