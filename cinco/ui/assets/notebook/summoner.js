// Asks the kernel for a board, and takes its picture away once the board has come.

/** @param {{model: {picture: string, send_msg(message: string): void, on(event: string, listener: () => void): void}}} context */
export function render({ model }) {
  model.on("has_come", () => document.getElementById(model.picture)?.remove());
  model.send_msg("summon");
}
