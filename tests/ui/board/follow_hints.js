// Plays to the game's end by clicking what the guide marks, and returns every line that it read.
async (table) => {
  const click = (selector) => table.querySelector(selector).click();
  const clicks = {
    draw: [".deck[data-hint=best]"],
    steal: [".rival[data-hint=best]", ".rival"],
    discard: [".own[data-hint=best]", ".pile[data-hint=best]"],
    replace: [".own[data-hint=best]", ".centre[data-hint=best]"],
  };
  const read = new Set();
  for (let step = null; ; step = table.dataset.step) {
    while (table.dataset.phase === "busy") await new Promise((resolve) => setTimeout(resolve, 5));
    if (step === table.dataset.step) throw new Error(`Stuck at: ${table.innerText}`);
    for (const line of table.innerText.split("\n")) read.add(line);
    // A move's clicks come in one go, so that no refinement shifts the star between them.
    const kind = table.querySelector(".action[data-hint=best]")?.dataset.kind;
    if (table.dataset.phase === "turn") (clicks[kind] ?? [`.action[data-kind=${kind}]`]).forEach(click);
    else if (table.dataset.phase === "acted") click(".action[data-kind=done]");
    else if (table.querySelector(".ending").dataset.game === "on") click(".ending .go");
    else return [...read];
  }
}
