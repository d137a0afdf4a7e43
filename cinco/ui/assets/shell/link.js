// What a page's script is given: texts, events, and `send`. See docs/serving.md.
import { chosenLanguage, filled, keepLanguage } from "./language.js";
import { browserMemory, noMemory, tabMemory } from "./memory.js";
import { createWire } from "./wire.js";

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
  const link = {
    state: null,
    warm: false,
    online: false,
    language: chosenLanguage(Object.keys(setup.texts)),
    constants: setup.constants,
    maxBytes: setup.maxBytes,
    query: new URLSearchParams(location.search),
    remember: browserMemory.set,
    recall: browserMemory.get,
    download,
    on: (name, listener) => listeners.set(name, [...(listeners.get(name) ?? []), listener]),
    t: (key, blanks = {}) => filled(setup.texts[link.language][key] ?? key, blanks),
    toast: (text) => notices.toast(text, link.t("shell.dismiss")),
    setLanguage(language) {
      if (!Object.hasOwn(setup.texts, language)) return;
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
  const memory = served ? tabMemory : noMemory();
  const wire = createWire({ link, setup, memory, emit, banner: notices.banner });
  return { link, wire };
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
