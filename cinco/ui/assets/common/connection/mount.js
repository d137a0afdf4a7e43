// Puts a page on screen once, and keeps it there while Bokeh replaces the view beneath it.
import { createLink } from "cinco/common/connection/link";
import { createNotices } from "cinco/common/connection/notices";
import { followPerson } from "cinco/common/connection/person";
import { watchConnection } from "cinco/common/connection/reconnect";
import { restoreIdentity } from "cinco/common/storage";

const mounted = new WeakMap(); // by Bokeh document, which outlives a reconnection

export async function mount(model, view, load) {
  const served = view.model.css_classes.includes("window");
  const key = served ? view.model.document : view;
  if (!mounted.has(key)) mounted.set(key, build(model.setup, model.still, view, served, load));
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

async function build(setupText, stillText, view, served, load) {
  const setup = JSON.parse(setupText);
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
  const [{ start }] = await Promise.all([load(setup.script), restoreIdentity()]);
  element.append(await start(link), notices.element);
  const still = JSON.parse(stillText);
  if (still) wire.receive([{ type: "state", match: null, at: null, data: still }]);
  if (served) {
    document.title = setup.title;
    notices.element.append(followPerson(link));
    fitPhones();
    watchConnection(view.model.document, wire);
  }
  return { element, wire, setup: setupText, settle: keepingFocus(element) };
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
