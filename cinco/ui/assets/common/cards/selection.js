// A move in the making. Taps come in any natural order, and become one action or are cancelled.

const NEEDS_CARD = ["replace", "discard"];

/** `play(action)` sends a finished action, `refuse(kind)` explains an illegal one. */
export function createSelection({ legal, offered, play, refuse, changed }) {
  const choice = { kind: null, card: null, take: null };
  const reset = () => Object.assign(choice, { kind: null, card: null, take: null });

  function become(kind, card, take = null) {
    Object.assign(choice, { kind, card, take });
    changed();
  }

  function finish(kind, details = {}) {
    if (!legal(kind)) return refuse(kind);
    reset();
    play({ kind, ...details });
  }

  function kind(wanted) {
    if (wanted === "draw" && legal("refill")) return finish("refill"); // they share a button
    if (!legal(wanted)) return refuse(wanted);
    if (choice.kind === wanted) return become(null, null);
    if (wanted === "discard" && choice.card) return finish(wanted, { card: choice.card });
    if (NEEDS_CARD.includes(wanted)) return become(wanted, choice.card);
    return wanted === "steal" ? become(wanted, null) : finish(wanted);
  }

  /** What an extra asks for: a card to give up and, if there is an offer, one to take. */
  function exchange(card, take) {
    if (card && (take || !offered())) finish("choose", { card, take });
    else become(null, card, take);
  }

  function own(card) {
    if (legal("choose")) return exchange(choice.card === card ? null : card, choice.take);
    if (choice.kind === "discard") return finish("discard", { card });
    if (!NEEDS_CARD.some(legal)) return refuse("replace");
    become(choice.kind === "replace" ? choice.kind : null, choice.card === card ? null : card);
  }

  const places = {
    own,
    offered: (take) => exchange(choice.card, choice.take === take ? null : take),
    deck: () => (choice.kind || choice.card ? become(null, null) : finish(legal("refill") ? "refill" : "draw")),
    rival: () => (choice.kind === "steal" ? finish("steal") : kind("steal")),
    centre: (slot) => (choice.card ? finish("replace", { card: choice.card, slot }) : kind("replace")),
    pile: () => kind("discard"),
  };

  /** The places that the next tap is expected on. */
  function targets() {
    if (legal("choose")) return [offered() && !choice.take ? "offered" : "own"];
    if (choice.kind === "steal") return ["rival"];
    if (choice.card) return [legal("replace") && "centre", !choice.kind && legal("discard") && "pile"].filter(Boolean);
    return choice.kind ? ["own"] : legal("refill") ? ["deck"] : [];
  }

  return {
    state: choice,
    kind,
    targets,
    finish,
    reset,
    tap: (place, detail) => places[place](detail),
    /** Gives what had been chosen, so that the focus can go back to it. */
    cancel() {
      const chosen = { ...choice };
      become(null, null);
      return chosen;
    },
    started: () => Boolean(choice.kind || choice.card || choice.take),
  };
}
