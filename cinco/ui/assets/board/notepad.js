// The notepad: free notes, the score by deal, and every move as far as the reader saw it.
import { fill, h, iconButton, refill, set } from "cinco/common/dom";

const TABS = ["notes", "score", "archive"];
const SAVE_AFTER = 300; // milliseconds without typing
const RETRY_AFTER = 5000;
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function createNotepad({ t, words, send, link }) {
  let [tab, table, unsaved, saving, asked] = [TABS[0], null, null, 0, null];
  let chosenDeal = null; // null follows the deal in play

  const notes = h("textarea", { "aria-label": t("notepad.notes"), placeholder: t("notes.placeholder"), maxlength: link.constants.max_notes });
  const deals = h("select", { "aria-label": t("archive.deal"), onchange: chooseDeal });
  const moves = h("ol.moves", { tabindex: 0, "aria-label": t("notepad.archive") });
  const warning = h("p.fine", { role: "status", hidden: true }, t("notes.unsaved"));
  const contents = { notes: [notes, warning], score: [], archive: [deals, moves] };
  const each = (build) => Object.fromEntries(TABS.map((name) => [name, build(name)]));
  const pages = each((name) => h(".page", { role: "tabpanel", "aria-label": t(`notepad.${name}`), "data-tab": name }, contents[name]));
  const tabs = each((name) => h("button", { role: "tab", onclick: () => turnTo(name) }, t(`notepad.${name}`)));
  const tablist = h(".tabs", { role: "tablist", onkeydown: arrow }, Object.values(tabs));
  const header = h("header", {}, tablist, iconButton("close", t("close"), toggle));
  const element = h("section.notepad", { hidden: true, "aria-label": t("notepad") }, header, Object.values(pages));
  const button = set(iconButton("notepad", t("notepad"), toggle), { "aria-expanded": "false" });
  pages.score.tabIndex = 0;

  // What the server has not taken stays in this browser, and is offered again.
  const drafts = () => link.recall("board.drafts") ?? {};
  const draftKey = () => (table.company?.together && table.company.seat ? `${table.id}@1` : table.id);
  const keepDraft = (id, text) => link.remember("board.drafts", { ...drafts(), [id]: text });

  notes.addEventListener("input", () => {
    keepDraft(draftKey(), notes.value);
    clearTimeout(unsaved);
    unsaved = setTimeout(save, SAVE_AFTER);
  });
  notes.addEventListener("blur", save);

  async function save() {
    if (unsaved === null) return;
    clearTimeout(unsaved);
    unsaved = null;
    saving += 1;
    const [match, text] = [table.id, notes.value];
    const { ok } = await link.send("notes", { match, text }, { quiet: !warning.hidden });
    saving -= 1;
    warning.hidden = ok;
    if (ok && drafts()[draftKey()] === text) keepDraft(draftKey(), undefined);
    if (!ok && element.isConnected) unsaved ??= setTimeout(save, RETRY_AFTER);
  }

  function toggle() {
    element.hidden = !element.hidden;
    set(button, { "aria-expanded": String(!element.hidden) });
    turnTo(tab);
    (element.hidden ? button : tab === "notes" ? notes : tabs[tab]).focus();
  }

  function arrow({ key }) {
    if (key in STEPS) tabs[turnTo(TABS.at((TABS.indexOf(tab) + STEPS[key]) % TABS.length))].focus();
  }

  function turnTo(next) {
    tab = next;
    for (const name of TABS) {
      pages[name].hidden = name !== tab;
      set(tabs[name], { "aria-selected": String(name === tab), tabindex: name === tab ? 0 : -1 });
    }
    askForArchive();
    return tab;
  }

  function chooseDeal() {
    chosenDeal = Number(deals.value) === table.deal ? null : Number(deals.value);
    askForArchive();
  }

  /** Only an open archive is sent, and only the moves that it lacks. */
  async function askForArchive() {
    if (!table || element.hidden || tab !== "archive") return;
    const deal = chosenDeal ?? table.deal;
    const wanted = `${table.id} ${deal} ${table.step}`;
    if (asked === wanted) return;
    asked = wanted;
    const from = moves.page === `${table.id} ${deal}` ? moves.count : 0;
    const { value: page } = await send({ type: "archive", deal, from });
    if (page && asked === wanted) write(`${table.id} ${deal}`, page);
  }

  function write(name, page) {
    const following = !page.from || moves.scrollHeight - moves.scrollTop - moves.clientHeight < 40;
    if (!page.from) fill(moves, words.opening(page).map((line) => h("li.aside", {}, line)));
    moves.append(...page.moves.flatMap((move, i) => lines(move, i ? page.moves[i - 1].round : page.from ? moves.round : -1)));
    if (page.outcome && moves.lastChild?.className !== "result") {
      const { title, why } = words.outcome(page.outcome);
      moves.append(h("li.result", {}, `${title} ${why}`));
    }
    Object.assign(moves, { page: name, count: page.from + page.moves.length, round: page.moves.at(-1)?.round ?? (page.from ? moves.round : -1) });
    if (following) moves.scrollTop = moves.scrollHeight;
  }

  function lines(move, lastRound) {
    const heading = t("archive.round", { round: move.round + 1, card: words.card(move.face_up) });
    const line = h("li", { "data-seat": move.seat }, words.move(move));
    return move.round === lastRound ? [line] : [h("li.round-line", {}, heading), line];
  }

  function scoreSheet({ results, score }) {
    if (!results.length) return h("p", {}, t("score.none"));
    const row = (tag, cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));
    return h(
      "table",
      {},
      h("thead", {}, row("th", [t("archive.deal"), t("name.you"), t("name.rival")])),
      h("tbody", {}, results.map(({ ending, points }, i) => row("td", [`${i + 1}. ${t(`ending.${ending}`)}`, ...points]))),
      score && h("tfoot", {}, row("td", [t("score.total"), ...score])),
    );
  }

  function draw(next) {
    const arriving = next.id !== table?.id;
    table = next;
    if (arriving) chosenDeal = null;
    if (arriving && typeof drafts()[draftKey()] === "string") [notes.value, unsaved] = [drafts()[draftKey()], setTimeout(save)];
    if (unsaved === null && !saving && notes.value !== table.notes) notes.value = table.notes;
    refill(pages.score, [table.results, table.score], () => scoreSheet(table));
    const option = (_, deal) => h("option", { value: deal }, t("archive.deal_number", { deal: deal + 1 }));
    refill(deals, table.deal, () => Array.from({ length: table.deal + 1 }, option));
    deals.value = chosenDeal ?? table.deal;
    askForArchive();
  }

  turnTo(tab);
  return { element, button, draw, toggle, save };
}
