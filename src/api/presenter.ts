import type { Masking } from "../model/access.ts";
import { compileFields, maskEcho, maskFields, maskValues } from "../model/masking.ts";
import { asBuffer } from "../model/records.ts";
import { Catalog } from "../service/catalog.ts";
import type { Core } from "../service/core.ts";
import { objectTextOf, type Presenter, parsingPresenter } from "../service/presenter.ts";
import { Spliced } from "./json.ts";

function splicing({ content, response }: Omit<Presenter, "payload">): Presenter {
  return {
    content,
    response,
    payload: (message) => new Spliced(objectTextOf(content(message))) as unknown as Record<string, unknown>,
  };
}

/** Puts a payload's own text into the answer. */
export const splicingPresenter = splicing(parsingPresenter);

const valuelessPresenter = splicing({
  content: ({ payload }) => maskValues(asBuffer(payload)),
  response: (bytes) => maskValues(asBuffer(bytes)).toString(),
});

export async function presenterFor(core: Core, masking: Masking): Promise<Presenter> {
  if (masking === "none") return splicingPresenter;
  if (masking === "all-values") return valuelessPresenter;
  await core.revisions.refresh();
  const types = await core.one(Catalog).load();
  const fieldsOf = (eventType: string): string[] => types.get(eventType)?.definition.sensitiveFields ?? [];
  return splicing({
    content: ({ payload, eventType }) => maskFields(asBuffer(payload), compileFields(fieldsOf(eventType))),
    response: (bytes, eventType) => maskEcho(asBuffer(bytes), fieldsOf(eventType)).toString(),
  });
}
