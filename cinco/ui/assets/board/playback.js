// Takes the table from one published state to the next, one scene at a time.

/** `settle(table, arrived)` shows a state at rest; `playing(busy)` locks and frees the controls. */
export function createPlayback(scenes, motion, { settle, playing }) {
  let [current, wanted, running, resumed] = [null, null, false, false];

  const sameDeal = (a, b) => a?.id === b.id && a.deal === b.deal;

  /** The moves that lead from what is shown to `table`, or null if it must simply be drawn. */
  function movesTo(table) {
    const missed = table.moves - (sameDeal(current, table) ? current.moves : 0);
    const told = sameDeal(current, table) || table.first;
    return told && missed >= 0 && missed <= table.recent.length ? table.recent.slice(table.recent.length - missed) : null;
  }

  async function perform(table) {
    const moves = movesTo(table);
    if (!moves || resumed) scenes.recall(table.recent);
    resumed = false;
    if (!moves) return;
    const fresh = !sameDeal(current, table);
    let round = fresh ? table.first.round : current.position.round;
    if (!fresh && !moves.some((move) => move.seat || move.extra || move.idle) && round === table.position.round) {
      // The reader's own plain move: the controls need not wait for the card to land.
      for (const move of moves) scenes.move(move, table.position);
      return;
    }
    playing(true);
    if (fresh) await scenes.opening(table, table.first);
    for (const move of moves) {
      if (move.round !== round) await scenes.newCentre(move.face_up);
      round = move.round;
      await (move.seat ? scenes.rivalsMove(move) : scenes.move(move));
    }
    if (round !== table.position.round) await scenes.newCentre(table.position.centre[1]);
  }

  async function run() {
    running = true;
    while (wanted && wanted !== current) {
      const table = wanted;
      const arrived = !sameDeal(current, table) || current.phase !== table.phase || current.moves !== table.moves;
      motion.relax();
      await perform(table);
      if (!wanted) break;
      current = table;
      scenes.draw(table.position);
      playing(false);
      settle(table, arrived);
    }
    running = false;
  }

  return {
    show(table) {
      wanted = table;
      if (!running) run();
    },
    stop: () => (wanted = null),
    /** Starts from a state that the reader has seen already. */
    resume(table) {
      [current, resumed] = [{ ...table }, true];
    },
  };
}
