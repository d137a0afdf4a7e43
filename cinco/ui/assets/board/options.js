// Opciones.
import { chosenHouse } from "cinco/board/house";
import { houseInWords } from "cinco/common/cards/house";
import { h } from "cinco/common/dom";
import { field, plain, segmented } from "cinco/common/fields";
import { LANGUAGES } from "cinco/common/language";
import { CHOICES } from "cinco/common/settings";

const ORDERS = { speed: ["slow", "normal", "fast", "none"], level: CHOICES.level.toReversed(), call: CHOICES.call, coach: CHOICES.coach, hints: CHOICES.hints };
const KEYS = [["1–6", "actions"], ["7, 8", "extras"], ["0", "done"], ["Esc", "cancel"], ["⇧ ← →", "order"], ["S", "say"], ["P", "pile"], ["G", "guide"], ["W", "why"], ["N", "notepad"], ["M", "manual"]];

function fullScreen({ t, link, dialogs, root, embedded }) {
  const whole = embedded ? root : document.documentElement;
  // An iPhone has no Fullscreen API, but opens a page from its Home Screen without bars.
  if (!whole.requestFullscreen || !document.fullscreenEnabled) return h("span.fine", {}, t("fullscreen.home_screen"));
  return plain(t(document.fullscreenElement ? "fullscreen.leave" : "fullscreen.enter"), () => {
    dialogs.close();
    const change = document.fullscreenElement ? document.exitFullscreen() : whole.requestFullscreen();
    change.catch(() => link.toast(t("fullscreen.refused")));
  });
}

export function openOptions(context, sheets) {
  const { t, settings, dialogs, sound, embedded } = context;

  function choice(name) {
    const choices = ORDERS[name].map((value) => [value, t(`${name}.${value}`)]);
    return segmented(name, t(name), choices, settings.get(name), (value) => settings.set(name, value));
  }

  function volume(name) {
    const slider = h("input", { type: "range", name, min: 0, max: 1, step: 0.05, value: settings.get(name), "aria-label": t(name) });
    slider.addEventListener("input", () => settings.set(name, slider.valueAsNumber));
    if (name === "effects") slider.addEventListener("change", () => sound.play("card"));
    return field(t(name), slider);
  }

  const keys = KEYS.map(([key, name]) => h("div", {}, h("dt", {}, h("kbd", {}, key)), h("dd", {}, t(`keys.${name}`))));
  dialogs.open("options", t("options"), [
    segmented("language", t("language"), LANGUAGES, context.language, context.link.setLanguage),
    field(t("fullscreen"), fullScreen(context)),
    volume("music"),
    volume("effects"),
    choice("speed"),
    !embedded && [
      choice("coach"),
      h("h3", {}, t("options.next_match")),
      choice("level"),
      choice("call"),
      field(t("house"), plain(t("house.open"), () => sheets.house()), h("span.fine", {}, houseInWords(t, chosenHouse(context)) || t("house.usual"))),
      choice("hints"),
      h("p.fine", {}, t("options.modes")),
      h("h3", {}, t("matches")),
      field(t("recovery"), plain(t("recovery.open"), sheets.recovery)),
    ],
    h("h3", {}, t("keys")),
    h("dl.keys", {}, keys),
  ]);
}
