// Light or dark: the system's choice, until the user makes another.

import { computed, effect, signal } from "@preact/signals";

const storageKey = "passlens.v1.theme";
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (darkSystem.matches ? "dark" : "light");

const system = signal<"light" | "dark">(systemTheme());
const chosen = signal(withStorage((storage) => storage.getItem(storageKey)));
darkSystem.addEventListener("change", () => (system.value = systemTheme()));

export const theme = computed(() =>
  chosen.value === "light" || chosen.value === "dark" ? chosen.value : system.value,
);
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

/** Switching back to what the system has is taken as a wish to follow it again. */
export function toggleTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  chosen.value = next === system.value ? undefined : next;
  withStorage((storage) => storage.setItem(storageKey, chosen.value ?? "system"));
}

/** A browser that blocks storage throws; the choice then lasts until the page is closed. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
