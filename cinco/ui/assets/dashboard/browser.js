// The dashboard's address, language and connection. All that the page shows is in its address.
import { createNotices } from "cinco/common/connection/notices";
import { reloadWhenBack } from "cinco/common/connection/reconnect";
import { keepLanguage } from "cinco/common/language";

export function render({ model, view }) {
  const notices = createNotices();
  const speak = () => (document.documentElement.lang = model.language);
  speak();
  model.on("language", () => keepLanguage(speak()));
  model.on("search", () => model.search && model.search !== location.search && history.pushState(null, "", model.search));
  window.addEventListener("popstate", () => model.send_msg(location.search));
  reloadWhenBack(view.model.document, () => notices.banner(model.offline));
  return notices.element;
}
