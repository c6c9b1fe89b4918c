import { expungeRange } from "../operations/expunge.ts";
import type { TaskKind } from "./kind.ts";

export const purgeContent: TaskKind<{ appKey: number }, { after: string; purged: number }> = {
  type: "application.purge_content",
  initial: { after: "0", purged: 0 },
  async slice(session, { key, sliceKey, params, state }) {
    const range = { appKey: params.appKey, after: BigInt(state.after), before: key, key: sliceKey };
    const { last, count, purged, ended } = await expungeRange(session, range);
    return {
      state: { after: String(last ?? state.after), purged: state.purged + purged },
      done: count,
      ended,
      finished: last === undefined,
    };
  },
  data: ({ purged }) => ({ messagesPurged: purged }),
};
