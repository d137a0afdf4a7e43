import { browserMemory } from "./memory.js";

const YEAR = 365 * 24 * 3600;

// The choice is also a cookie, for the pages that the server writes.
export function chosenLanguage(languages) {
  const cookie = document.cookie.match(/(?:^|; )cinco-language=(\w+)/)?.[1];
  const spoken = navigator.languages.map((tag) => tag.toLowerCase().split("-")[0]);
  const wishes = [cookie, browserMemory.get("language"), ...spoken];
  return wishes.find((wish) => languages.includes(wish)) ?? "en";
}

export function keepLanguage(language) {
  browserMemory.set("language", language);
  document.cookie = `cinco-language=${language}; path=/; max-age=${YEAR}; samesite=lax`;
}

export function filled(text, blanks) {
  return text.replace(/\{(\w+)\}/g, (blank, name) => blanks[name] ?? blank);
}
