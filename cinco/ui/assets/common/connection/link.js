// What a page's script is given: texts, events, and `send`. See docs/extending.md.
import { createWire } from "cinco/common/connection/wire";
import { download } from "cinco/common/files";
import { createTranslator, keepLanguage } from "cinco/common/language";
import { browserStorage, noStorage, tabStorage } from "cinco/common/storage";

export function createLink(setup, notices, served) {
  const listeners = new Map();
  const emit = (name, data) => {
    for (const listener of listeners.get(name) ?? []) {
      try {
        listener(data);
      } catch (error) {
        reportError(error); // a fault in drawing must not stop the messages
      }
    }
  };
  // Texts that have yet to be fetched are a function, which fetches them.
  const loaded = Object.entries(setup.texts).filter(([, texts]) => typeof texts !== "function");
  const translators = Object.fromEntries(loaded.map(([language, texts]) => [language, createTranslator(texts, language)]));
  let lastChosen = null;
  const link = {
    served,
    state: null,
    warm: false,
    online: false,
    language: setup.language,
    constants: setup.constants,
    maxBytes: setup.maxBytes,
    query: new URLSearchParams(location.search),
    remember: browserStorage.set,
    recall: browserStorage.get,
    keep: (key, value) => memory.set(key, value),
    kept: (key, otherwise) => memory.get(key, otherwise),
    askForMatch: (match) => wire.setMatch(match),
    forgetMatch: () => wire.setMatch(null),
    download,
    on: (name, listener) => listeners.set(name, [...(listeners.get(name) ?? []), listener]),
    t: (key, blanks) => translators[link.language](key, blanks),
    toast: (text) => notices.toast(text, link.t("shell.dismiss")),
    async setLanguage(language) {
      if (!Object.hasOwn(setup.texts, language)) return;
      lastChosen = language;
      try {
        translators[language] ??= createTranslator(await setup.texts[language](), language);
      } catch {
        return link.toast(link.t("shell.offline"));
      }
      if (language !== lastChosen) return;
      keepLanguage(language);
      link.language = language;
      emit("language", language);
      wire.greet();
    },
    async send(type, body = {}, { quiet = false } = {}) {
      const { value, code, text } = await wire.send(type, body);
      if (code && code !== "stale" && !quiet) link.toast(text);
      return { ok: !code, value, code, text };
    },
  };
  // Notebook cells share a tab, so they cannot share its memory.
  const memory = served ? tabStorage : noStorage();
  const wire = createWire({ link, setup, memory, emit, banner: notices.banner });
  return { link, wire };
}
