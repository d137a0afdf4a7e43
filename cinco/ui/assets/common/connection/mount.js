// Puts a page on screen once, and keeps it there while Bokeh replaces the view beneath it.
import { createLink } from "cinco/common/connection/link";
import { createNotices } from "cinco/common/connection/notices";
import { load, loadAhead, loadEach } from "cinco/common/connection/parts";
import { followPerson } from "cinco/common/connection/person";
import { watchConnection } from "cinco/common/connection/reconnect";
import { chosenLanguage } from "cinco/common/language";
import { restoreIdentity } from "cinco/common/storage";

const RELOAD_MS = 3000;
const mounted = new WeakMap(); // by Bokeh document, which outlives a reconnection

let prepared = null; // the page that the HTML named, which loads while Bokeh does

export function prepare(setupText) {
  prepared ??= fetchPage(setupText);
}

/** All that is needed to draw. Of the texts, that is the reader's language and any that the address names. */
async function fetchPage(setupText) {
  const setup = JSON.parse(setupText);
  const languages = Object.keys(setup.texts);
  const language = chosenLanguage(languages);
  const wanted = [language, new URLSearchParams(location.search).get("lang")];
  const lateTexts = languages.filter((each) => setup.texts[each].address && !wanted.includes(each));
  const [{ start }, styles, texts, constants] = await Promise.all([
    import(setup.script),
    load(setup.styles),
    loadEach(setup.texts, lateTexts),
    loadEach(setup.constants, setup.lateConstants),
    restoreIdentity(),
  ]);
  const rest = [...Object.values(setup.texts), ...Object.values(setup.constants)];
  return { start, styles, rest, setupText, setup: { ...setup, language, texts, constants } };
}

export async function mount(model, view) {
  const served = view.model.css_classes.includes("window");
  const key = served ? view.model.document : view;
  if (!mounted.has(key)) mounted.set(key, build(prepared ?? fetchPage(model.setup), model.still, view, served));
  const page = await mounted.get(key);
  // An upgraded server must not talk to the old page.
  if (page.setup !== model.setup) location.reload();
  const send = (text) => model.send_msg(text);
  model.on("msg:custom", (text) => page.wire.receive(JSON.parse(text)));
  model.on("remove", () => (served ? page.wire.detach(send) : page.wire.close()));
  model.on("after_render", page.settle);
  page.wire.attach(send);
  return page.element;
}

async function build(fetching, stillText, view, served) {
  const { start, styles, rest, setupText, setup } = await fetching.catch(startAgain);
  const notices = createNotices();
  const { link, wire } = createLink(setup, notices, served);
  const element = document.createElement("div");
  element.className = "shell-page";
  const showLanguage = () => {
    element.lang = link.language;
    if (served) document.documentElement.lang = link.language;
  };
  link.on("language", showLanguage);
  showLanguage();
  const style = Object.assign(document.createElement("style"), { textContent: styles });
  element.append(style, await start(link), notices.element);
  link.on("online", (online) => online && loadAhead(rest));
  const still = JSON.parse(stillText);
  if (still) wire.receive([{ type: "state", match: null, at: null, data: still }]);
  if (served) {
    document.title = setup.title;
    document.querySelector(".threshold")?.remove();
    notices.element.append(followPerson(link));
    fitPhones();
    watchConnection(view.model.document, wire);
  }
  return { element, wire, setup: setupText, settle: keepingFocus(element) };
}

// A file was lost on its way, and a browser does not ask twice for a module.
function startAgain(error) {
  if (prepared) setTimeout(() => location.reload(), RELOAD_MS);
  throw error;
}

// Moving an element into a new view drops the keyboard's focus.
function keepingFocus(element) {
  let focused = null;
  element.addEventListener("focusin", (event) => (focused = event.target));
  return () => focused?.isConnected && focused.focus({ preventScroll: true });
}

// `panel serve` gives a page no viewport.
function fitPhones() {
  if (document.querySelector("meta[name=viewport]")) return;
  const content = "width=device-width, initial-scale=1, viewport-fit=cover";
  document.head.append(Object.assign(document.createElement("meta"), { name: "viewport", content }));
}
