// Waits for the table to rest, and says what a simple player would tap next, where it is, and its key.
async (table) => {
  const find = (selector) => [...table.querySelectorAll(selector)].find((e) => e.checkVisibility({ visibilityProperty: true }));
  while (table.dataset.phase === "busy") await new Promise((resolve) => setTimeout(resolve, 2));
  const rank = (place) => Number.parseInt(place.dataset.card, 10);
  const hand = [...table.querySelectorAll(".own")].sort((a, b) => rank(b) - rank(a));
  const allowed = (kind) => find(`.action[data-kind=${kind}][aria-disabled=false]`);
  const sum = Number(table.querySelector(".sum b").textContent);
  const faceUp = table.querySelector(".centre[data-slot='1']");

  function next() {
    if (table.dataset.phase === "over") return table.querySelector(".ending").dataset.game === "on" && find(".ending .go");
    if (find(".own[aria-pressed=true]")) return find(".pile[data-target]") ?? (Number(faceUp.dataset.name.match(/\d+/)) < 5 ? faceUp : find(".centre"));
    const due = allowed("done") ?? allowed("call") ?? find(".note .go") ?? find(".extra[data-usable]") ?? find(".offered[data-target]");
    if (due) return due;
    if (find(".own[data-target]")) return hand[0];
    return sum > 5 && (hand.length > 1 || allowed("replace")) && (allowed("replace") || allowed("discard")) ? hand[0] : (allowed("draw") ?? allowed("pass"));
  }

  const target = next();
  const said = [...table.querySelectorAll(".prompt, .bubble, .note, .ending")].map((part) => part.textContent);
  const { step } = table.dataset;
  if (!target) return { said, step };
  const { x, y, width, height } = target.getBoundingClientRect();
  const key = target.matches(".extra") ? String(7 + [...target.parentNode.children].indexOf(target)) : target.matches(".go") ? "Enter" : target.ariaKeyShortcuts;
  return { said, step, key, at: [x + width / 2, y + height / 2] };
}
