// The reader's saved matches: the list, and the recovery code.
import { openReview } from "cinco/board/next_steps";
import { openPaste } from "cinco/board/paste";
import { fill, h } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { openSaves } from "cinco/common/saves";
import { CHOICES } from "cinco/common/settings";

export function openMatches(context, said = "") {
  const { t, words, link } = context;
  function describe(match) {
    const { id, score, target, winner, mode, level, call, house, told } = match;
    const undecided = told ? "noted" : "open";
    return {
      result: winner === null ? undecided : winner ? "lost" : "won",
      mark: `${score[0]}–${score[1]}`,
      name: told ? t("lines.name") : words.matchName(match),
      details: [match.friend !== null && t(`mode.${mode}`), told ? t("lines.deals", { count: match.deals }) : t(`target.${target}`), mode !== "challenge" && CHOICES.level.includes(level) && t(`level.${level}`), call === "at_once" && t("call.at_once"), house && t("house")],
      buttons: [plain(t("review"), () => openReview(link, id))],
    };
  }
  const paste = plain(t("lines.paste"), () => openPaste(context, (done) => openMatches(context, done)));
  return openSaves(context, describe, { said, progress: true, tool: paste });
}

export async function openRecovery(context) {
  const { t, dialogs, link, send } = context;
  const status = h("p.status", { role: "status" });
  const typed = h("input", { type: "text", "aria-label": t("recovery.enter"), maxlength: 200, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });

  async function recover(event) {
    event.preventDefault();
    const { ok, value, text } = await link.send("recover", { code: typed.value }, { quiet: true });
    if (ok) openMatches(context, t(value ? "recovery.done" : "recovery.same"));
    else fill(status, text);
  }

  // Selectable text, and no copy button: a phone on the home network has no clipboard API.
  dialogs.open("recovery", t("recovery"), [
    h("p", {}, t("recovery.about")),
    h("p.code", {}, (await send({ type: "code" })).value),
    h("p", {}, t("recovery.enter")),
    h("form.inline", { onsubmit: recover }, typed, h("button.plain", { type: "submit" }, t("recovery.redeem"))),
    status,
  ]);
}
