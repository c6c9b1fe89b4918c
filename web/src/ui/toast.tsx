import { X } from "lucide-react";
import type { ReactNode } from "react";
import { SECOND } from "../lib/format.ts";
import { createStore } from "../lib/store.ts";
import { IconButton } from "./button.tsx";
import { TONE_ICONS } from "./surfaces.tsx";

interface Toast {
  text: string;
  tone: "good" | "bad";
}

const current = createStore<Toast | undefined>(undefined);
let timer: number | undefined;

/** Good news leaves by itself; bad news stays until it is dismissed or replaced. */
export function toast(text: string, tone: Toast["tone"] = "good"): void {
  clearTimeout(timer);
  current.set({ text, tone });
  if (tone === "good") timer = window.setTimeout(() => current.set(undefined), 5 * SECOND);
}

export function Toasts(): ReactNode {
  const shown = current.use();
  const Icon = TONE_ICONS[shown?.tone ?? "good"];
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className="toast" data-tone={shown.tone}>
          <Icon />
          {shown.text}
          <IconButton small icon={X} label="Dismiss" onClick={() => current.set(undefined)} />
        </div>
      )}
    </div>
  );
}
