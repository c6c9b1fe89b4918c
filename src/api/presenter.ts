import { objectTextOf, type Presenter, parsingPresenter } from "../service/presenter.ts";
import { Spliced } from "./json.ts";

/** Puts a payload's own text into the answer. */
export const splicingPresenter: Presenter = {
  ...parsingPresenter,
  payload: (message) => new Spliced(objectTextOf(message.payload)) as unknown as Record<string, unknown>,
};
