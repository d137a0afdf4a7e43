// The tavern's own table, seated at the step that the address names. Its way out is the analysis board.
import { startBoard } from "cinco/board/main";

export function start(link) {
  const text = link.query.toString();
  const back = `analysis?${text}`;

  /** A reload, a restart or Back comes to the deal as it was left. A new visit deals afresh. */
  async function sit(resume = false) {
    const answer = await link.send("play_out", { text, resume }, { quiet: true });
    history.replaceState({ seated: true }, "");
    if (!answer.ok) location.replace(back); // which says what is wrong with it
    return answer;
  }

  /** The moves played here go back too, as a variation. */
  async function leave() {
    const answer = await link.send("study", { text }, { quiet: true });
    location.assign(answer.ok ? `analysis?${answer.value}` : back);
    return { ok: true };
  }

  const instead = { rematch: sit, menu: leave };
  const seated = Object.assign(Object.create(link), {
    on: (name, listener) => link.on(name, name === "state" ? (state) => state.table && listener(state) : listener),
    send: (type, ...rest) => instead[type]?.() ?? link.send(type, ...rest),
    t: (key, blanks) => link.t(key === "menu" ? "analysis.back" : key, blanks),
  });
  link.on("state", (state) => state.table || sit(Boolean(history.state?.seated)));
  return startBoard(seated);
}
