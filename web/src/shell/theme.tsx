import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { portalLink } from "../lib/portal-link.ts";
import { IconButton } from "../ui/button.tsx";

const THEMES = {
  system: { icon: Monitor, next: "light" },
  light: { icon: Sun, next: "dark" },
  dark: { icon: Moon, next: "system" },
} as const;
type Theme = keyof typeof THEMES;

const STORAGE_KEY = "hookwright.theme";

/** A browser that blocks third-party cookies throws when a framed page so much as names its storage. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function preferredTheme(asked?: string | null): Theme {
  const name = asked ?? storage()?.getItem(STORAGE_KEY);
  return name === "light" || name === "dark" ? name : "system";
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(() => preferredTheme(portalLink.get()?.theme));
  useLayoutEffect(() => applyTheme(theme), [theme]);
  const { icon, next } = THEMES[theme];
  const change = (): void => {
    setTheme(next);
    storage()?.setItem(STORAGE_KEY, next);
  };
  return <IconButton icon={icon} label={`Theme: ${theme}`} onClick={change} />;
}

/** Puts the operator's colour on buttons and tabs, with black or white on it, whichever has more contrast. */
export function applyBrandColour(colour: string): void {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => {
    const channel = Number.parseInt(colour.slice(at, at + 2), 16) / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  document.documentElement.style.setProperty("--brand", colour);
  document.documentElement.style.setProperty("--on-brand", luminance > 0.179 ? "#000000" : "#ffffff");
}
