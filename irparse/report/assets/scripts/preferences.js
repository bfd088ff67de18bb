// The theme, the pass list and the number of columns. The reader's choice outlasts a reload; without one, the window decides.

import { byId } from "./dom.js";

const WIDE_WINDOW = 1150;
const ROOM_FOR_TWO_COLUMNS = 960;

/** @type {Record<string, {values: string[], first: () => boolean}>} `first` says whether the first value is the default. */
const PREFERENCES = {
  theme: { values: ["dark", "light"], first: () => matchMedia("(prefers-color-scheme: dark)").matches },
  sidebar: { values: ["shown", "folded"], first: () => innerWidth >= WIDE_WINDOW },
  columns: { values: ["two", "one"], first: () => byId("view").clientWidth >= ROOM_FOR_TWO_COLUMNS },
};

/** A browser may refuse storage to a local file. The choice then lasts until the page is closed.
 * @type {<T>(use: (storage: Storage) => T) => T | null} */
const withStorage = (use) => {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
};

const preferred = new Map(
  Object.keys(PREFERENCES).map((key) => [key, withStorage((s) => s.getItem(`irparse.${key}`))]),
);

export const applyPreferences = () => {
  for (const [key, { values, first }] of Object.entries(PREFERENCES)) {
    document.documentElement.dataset[key] = preferred.get(key) ?? values[first() ? 0 : 1];
  }
  byId("fold").setAttribute("aria-expanded", String(document.documentElement.dataset.sidebar === "shown"));
};

/** Going back to the default forgets the choice.
 * @type {(key: string) => void} */
export const togglePreference = (key) => {
  const { values, first } = PREFERENCES[key];
  const next = values[document.documentElement.dataset[key] === values[0] ? 1 : 0];
  const isDefault = next === values[first() ? 0 : 1];
  preferred.set(key, isDefault ? null : next);
  withStorage((storage) =>
    isDefault ? storage.removeItem(`irparse.${key}`) : storage.setItem(`irparse.${key}`, next),
  );
  applyPreferences();
};

export const toggleColumns = () => togglePreference("columns");
