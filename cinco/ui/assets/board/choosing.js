// A move in the making. Taps come in any natural order, and become one action or are cancelled.

const NEEDS_CARD = ["replace", "discard"];

/** `play(action)` sends a finished action, `refuse(kind)` explains an illegal one. */
export function createChoice({ legal, play, refuse, changed }) {
  const choice = { kind: null, card: null };

  function become(kind, card) {
    Object.assign(choice, { kind, card });
    changed();
  }

  function finish(kind, details = {}) {
    if (!legal(kind)) return refuse(kind);
    Object.assign(choice, { kind: null, card: null });
    play({ kind, ...details });
  }

  function kind(wanted) {
    if (!legal(wanted)) return refuse(wanted);
    if (choice.kind === wanted) return become(null, null);
    if (wanted === "discard" && choice.card) return finish(wanted, { card: choice.card });
    if (NEEDS_CARD.includes(wanted)) return become(wanted, choice.card);
    return wanted === "steal" ? become(wanted, null) : finish(wanted);
  }

  function own(card) {
    if (choice.kind === "discard") return finish("discard", { card });
    if (!NEEDS_CARD.some(legal)) return refuse("replace");
    become(choice.kind === "replace" ? choice.kind : null, choice.card === card ? null : card);
  }

  const places = {
    own,
    deck: () => (choice.kind || choice.card ? become(null, null) : finish(legal("refill") ? "refill" : "draw")),
    rival: () => (choice.kind === "steal" ? finish("steal") : kind("steal")),
    centre: (slot) => (choice.card ? finish("replace", { card: choice.card, slot }) : kind("replace")),
    pile: () => kind("discard"),
  };

  /** The places that the next tap is expected on. */
  function targets() {
    if (choice.kind === "steal") return ["rival"];
    if (choice.card) return [legal("replace") && "centre", !choice.kind && legal("discard") && "pile"].filter(Boolean);
    return choice.kind ? ["own"] : legal("refill") ? ["deck"] : [];
  }

  return {
    state: choice,
    kind,
    targets,
    finish,
    tap: (place, detail) => places[place](detail),
    cancel: () => become(null, null),
    started: () => Boolean(choice.kind || choice.card),
  };
}
