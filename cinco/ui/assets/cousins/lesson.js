// The guided first round: a welcome, a line on each decision, and a word when the round is over.
import { h } from "cinco/common/dom";

/** The line for a decision. `picked` is how far its card and its use have been chosen. */
export function lessonLine(t, { phase }, picked) {
  const step = phase === "act" && picked.card ? (picked.use ?? "use") : phase;
  return t(`lesson.${step}`);
}

export function createLesson({ link, t, dialogs }, table, scene) {
  /** Once, even across reloads. */
  function tell(name, paragraphs) {
    const key = `cousins.lesson.${table.id}.${name}`;
    if (link.kept(key) || dialogs.current()) return;
    link.keep(key, true);
    const go = h("button.plain.go", { onclick: dialogs.close }, t(`lesson.${name}.go`));
    const lines = Array.from({ length: paragraphs }, (_, n) => h("p.teaching", {}, t(`lesson.${name}.${n + 1}`)));
    dialogs.open("lesson", t(`lesson.${name}`), [lines, h(".choices", {}, go)]);
    go.focus();
  }

  return {
    running: () => Boolean(table.guided) && scene.round <= 1,
    /** On the reader's turn. */
    speak({ turn, phase }) {
      if (table.guided && turn === 0) tell("welcome", 3);
      if (table.guided && scene.round === 2 && phase === "swap") tell("farewell", 2);
    },
  };
}
