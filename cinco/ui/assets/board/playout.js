// The tavern's own table, seated at the position in the address. Its way out is the analysis board.
import { startBoard } from "cinco/board/main";

export function start(link) {
  const text = link.query.get("position") ?? "";
  const back = `analysis?${new URLSearchParams({ position: text })}`;

  /** A reload, a restart or Back comes to the deal as it was left. A new visit deals afresh. */
  async function sit(resume = false) {
    const answer = await link.send("sit", { text, resume }, { quiet: true });
    history.replaceState({ seated: true }, "");
    if (!answer.ok) location.replace(back); // which says what is wrong with it
    return answer;
  }

  const instead = { rematch: sit, menu: async () => (location.assign(back), { ok: true }) };
  const seated = Object.assign(Object.create(link), {
    on: (name, listener) => link.on(name, name === "state" ? (state) => state.table && listener(state) : listener),
    send: (type, ...rest) => instead[type]?.() ?? link.send(type, ...rest),
    t: (key, blanks) => link.t(key === "menu" ? "analysis.back" : key, blanks),
  });
  link.on("state", (state) => state.table || sit(Boolean(history.state?.seated)));
  return startBoard(seated);
}
