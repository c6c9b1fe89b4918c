import { Ellipsis, type LucideIcon } from "lucide-react";
import { type MouseEvent, type ReactNode, useId, useRef } from "react";
import { Button } from "./button.tsx";

interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): void;
}

/** Less common actions, in a popover. */
export function Menu({ items }: { items: Array<MenuItem | false> }): ReactNode {
  const id = useId();
  const popover = useRef<HTMLDivElement>(null);
  const shown = items.filter((item) => item !== false);
  if (shown.length === 0) return null;
  const place = ({ currentTarget }: MouseEvent): void => {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    popover.current?.style.setProperty("top", `${bottom + 4}px`);
    popover.current?.style.setProperty("left", `${Math.max(8, right - 200)}px`);
  };
  return (
    <>
      <Button icon={Ellipsis} data-square aria-label="More actions" popoverTarget={id} onClick={place} />
      <div id={id} ref={popover} className="menu" popover="auto">
        {shown.map(({ label, icon: Icon, danger, run }) => (
          <button
            key={label}
            type="button"
            data-danger={danger}
            popoverTarget={id}
            popoverTargetAction="hide"
            onClick={run}
          >
            <Icon />
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
