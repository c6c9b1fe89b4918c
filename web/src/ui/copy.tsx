import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SECOND } from "../lib/format.ts";
import { IconButton } from "./button.tsx";
import { toast } from "./toast.tsx";

/** By the copy event, since `navigator.clipboard` is missing on plain HTTP and refused in most iframes. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const onClick = (): void => {
    if (!copy(text)) return toast("The browser did not allow copying.", "bad");
    setCopied(true);
    setTimeout(() => setCopied(false), 1.5 * SECOND);
  };
  return <IconButton small icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={onClick} />;
}

export function Copyable({ text, what, boxed }: { text: string; what: string; boxed?: boolean }): ReactNode {
  return (
    <span className={boxed ? "copybox" : "copyable"}>
      <code className="wrap">{text}</code>
      <CopyButton text={text} label={`Copy ${what}`} />
    </span>
  );
}
