// The reader's language, and messages in it.
import { createFormats } from "cinco/common/formats";
import { browserStorage } from "cinco/common/storage";

const YEAR = 365 * 24 * 3600;

// The choice is also a cookie, for the pages that the server writes.
export function chosenLanguage(languages) {
  const cookie = document.cookie.match(/(?:^|; )cinco-language=(\w+)/)?.[1];
  const spoken = navigator.languages.map((tag) => tag.toLowerCase().split("-")[0]);
  const wishes = [cookie, browserStorage.get("language"), ...spoken];
  return wishes.find((wish) => languages.includes(wish)) ?? "en";
}

export function keepLanguage(language) {
  browserStorage.set("language", language);
  document.cookie = `cinco-language=${language}; path=/; max-age=${YEAR}; samesite=lax`;
}

export const LANGUAGES = [["es", "Español"], ["en", "English"]];

/** `t(key, blanks)`. With a blank {count}, the message under KEY.one is the singular. */
export function createTranslator(texts, language) {
  const [plurals, { number }] = [new Intl.PluralRules(language), createFormats(language)];
  const written = (value) => (Number.isInteger(value) ? number(value) : value);
  return (key, blanks = {}) => {
    const form = typeof blanks.count === "number" && texts[`${key}.${plurals.select(blanks.count)}`];
    return (form || (texts[key] ?? key)).replace(/\{(\w+)\}/g, (blank, name) => written(blanks[name]) ?? blank);
  };
}
