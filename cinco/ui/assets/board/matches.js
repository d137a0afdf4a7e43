// The reader's saved matches: the list, export and import, and the recovery code.
import { openReview } from "cinco/board/next_steps";
import { fill, h } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { base64Of } from "cinco/common/files";

const READ_AT_MOST = 32e6; // bytes: more than the server accepts, so it names the limit

/** The bytes as they are, since the server knows the encodings that editors save in. */
async function packed(file) {
  const stream = file.slice(0, READ_AT_MOST).stream().pipeThrough(new CompressionStream("gzip"));
  return base64Of(new Response(stream));
}

// A toast would lie under the dialog, so these sheets show a refusal themselves.
const QUIET = { quiet: true };

export async function openMatches(context, outcome = "", pages = 1) {
  const { t, send, link, dialogs } = context;
  const status = h("p.status", { role: "status" }, outcome);

  async function save(match) {
    const { ok, value, text } = await link.send("export", { match }, QUIET);
    if (ok) link.download(value.name, value.text);
    else fill(status, text);
  }

  async function load() {
    const [file] = picker.files;
    if (!file) return;
    const gzip = await packed(file).catch(() => null);
    picker.value = "";
    const { ok, text } = await link.send("upload", { gzip }, QUIET);
    if (ok) openMatches(context, t("import.done"));
    else fill(status, text);
  }

  function row(match) {
    const { id, score, target, winner, when } = match;
    const result = winner === null ? "open" : winner ? "lost" : "won";
    const resume = () => (dialogs.close(), send({ type: "resume", match: id }));
    return h(
      "li",
      { "data-result": result },
      h("b", {}, `${score[0]}–${score[1]}`),
      h("span", {}, `${t(`matches.${result}`)} · ${context.words.matchName(match)}`, h("small", {}, `${t(`target.${target}`)} · ${context.words.when(when)}`)),
      winner === null ? plain(t("menu.resume"), resume) : [plain(t("review"), () => openReview(id)), plain(t("export"), () => save(id))],
    );
  }

  const picker = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: load });
  const { ok, value } = await send({ type: "history", pages });
  if (!ok) return;
  const { matches, more } = value;
  dialogs.open("matches", t("matches"), [
    h(".choices", {}, plain(t("import"), () => picker.click()), picker),
    status,
    matches.length ? h("ul.matches", {}, matches.map(row)) : h("p", {}, t("matches.none")),
    more && plain(t("matches.more"), () => openMatches(context, "", pages + 1)),
  ]);
}

export async function openRecovery(context) {
  const { t, dialogs, link, send } = context;
  const status = h("p.status", { role: "status" });
  const typed = h("input", { type: "text", "aria-label": t("recovery.enter"), maxlength: 200, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });

  async function recover(event) {
    event.preventDefault();
    const { ok, text } = await link.send("recover", { code: typed.value }, QUIET);
    if (ok) openMatches(context, t("recovery.done"));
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
