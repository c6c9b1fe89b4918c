import { Type } from "typebox";
import { DateOut, described, maybe, Name, named, nullable, type Static } from "./common.ts";
import { MessageIn } from "./messages.ts";

const verified = Type.Boolean({ description: "False while deliveries are held for proof of ownership" });

export const OwnershipOut = named("OwnershipOut", {
  verified,
  lastChallenge: nullable(Type.Object({ timestamp: DateOut, detail: Type.String({ description: "Why it failed" }) })),
  nextChallengeAt: nullable(DateOut),
  codeExpiresAt: nullable(described(DateOut, "Set while a code that was sent can be pasted back")),
});
export type OwnershipOut = Static<typeof OwnershipOut>;

export const ChallengeOut = named("ChallengeOut", {
  passed: Type.Boolean(),
  verified,
  detail: Type.String({ description: "What happened, in plain words" }),
  responseStatusCode: Type.Integer({ description: "0 without an HTTP answer" }),
});
export type ChallengeOut = Static<typeof ChallengeOut>;

export const CodeSentOut = named("OwnershipCodeOut", {
  delivered: Type.Boolean({ description: "The URL answered 2xx. The code is valid either way" }),
  detail: ChallengeOut.properties.detail,
  responseStatusCode: ChallengeOut.properties.responseStatusCode,
  expiresAt: DateOut,
});
export type CodeSentOut = Static<typeof CodeSentOut>;

export const CodeIn = named("OwnershipCodeIn", { code: Type.String({ minLength: 1, maxLength: 100 }) });
export type CodeIn = Static<typeof CodeIn>;

export const EventExampleIn = named("EventExampleIn", {
  eventType: Name,
  exampleIndex: maybe(Type.Integer({ minimum: 0, description: "Which of the schema's `examples`: 0 unless given" })),
  schemaVersion: MessageIn.properties.schemaVersion,
  envelope: maybe(Type.Boolean({ description: "Send the example as `data` in the envelope, not as the payload" })),
});
export type EventExampleIn = Static<typeof EventExampleIn>;
