import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SECOND } from "../lib/format.ts";
import { Button, IconButton } from "./button.tsx";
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

export function CopyButton({ text, label, worded }: { text: string; label: string; worded?: boolean }): ReactNode {
  const [copied, setCopied] = useState(false);
  const onClick = (): void => {
    if (!copy(text)) return toast("The browser did not allow copying.", "bad");
    setCopied(true);
    setTimeout(() => setCopied(false), 1.5 * SECOND);
  };
  const icon = copied ? Check : Copy;
  if (worded)
    return (
      <Button small icon={icon} onClick={onClick}>
        {label}
      </Button>
    );
  return <IconButton small icon={icon} label={copied ? "Copied" : label} onClick={onClick} />;
}

export function Copyable({ text, what, boxed }: { text: string; what: string; boxed?: boolean }): ReactNode {
  return (
    <span className={boxed ? "copybox" : "copyable"}>
      <code className="wrap">{text}</code>
      <CopyButton text={text} label={`Copy ${what}`} />
    </span>
  );
}
