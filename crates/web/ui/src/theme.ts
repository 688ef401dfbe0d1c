import { computed, effect, signal } from "@preact/signals";
import { about, get } from "./api.ts";
import type { Appearance } from "./wire.generated.ts";

const OVERRIDE = "querent:mode";
const VARIABLES =
  "bg-body bg-card bg-elevated bg-selected bg-hover fg fg-muted fg-dim accent accent-hover " +
  "accent-muted border border-muted success warning error radius font-body font-mono";

export const appearance = signal<Appearance | undefined>(undefined);

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", ({ matches }) => {
  systemIsDark.value = matches;
});

const toggled = signal(localStorage.getItem(OVERRIDE));

const setMode = computed(() => {
  const wanted = appearance.value?.mode ?? "auto";
  return wanted === "auto" ? (systemIsDark.value ? "dark" : "light") : wanted;
});

export const mode = computed(() => toggled.value ?? setMode.value);

/** Toggling to the mode that the settings give removes the override. */
export function toggleMode(): void {
  const other = mode.value === "dark" ? "light" : "dark";
  toggled.value = other === setMode.value ? null : other;
  if (toggled.value) localStorage.setItem(OVERRIDE, other);
  else localStorage.removeItem(OVERRIDE);
}

/** A variable of the theme, for drawings that a style sheet does not reach. */
export function colour(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

/** The theme, to pass to an iframe. */
export function palette(): Record<string, string> {
  const values = VARIABLES.split(" ").map((name) => [`--${name}`, colour(`--${name}`)]);
  return { ...Object.fromEntries(values), "color-scheme": mode.value };
}

export async function loadAppearance(id: string | undefined): Promise<void> {
  appearance.value = await get<Appearance>(`appearance${about(id)}`);
}

const ownStyles = new CSSStyleSheet();
document.adoptedStyleSheets = [ownStyles];

effect(() => {
  const { dataset } = document.documentElement;
  dataset.mode = mode.value;
  dataset.theme = appearance.value?.theme ?? "default";
  ownStyles.replaceSync(appearance.value?.[mode.value === "dark" ? "darkCss" : "lightCss"] ?? "");
});
