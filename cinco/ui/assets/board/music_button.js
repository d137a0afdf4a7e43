// The record in the corner: it spins and names its piece while the music plays.
import { fill, h, markup, set } from "cinco/common/dom";

export function createMusicButton({ t, art, settings }) {
  const title = h("span.piece");
  const onclick = () => settings.set("muted", !settings.get("muted"));
  const element = h("button.vinyl", { onclick }, title, h("span.disc", {}, markup(art.vinyl)));

  function draw(piece) {
    const muted = settings.get("muted");
    const name = muted ? t("music.muted") : piece ? `♪ ${piece}` : t("music.waiting");
    fill(title, name);
    set(element, {
      "aria-label": `${name}. ${t(muted ? "music.unmute" : "music.mute")}`,
      "data-playing": !muted && Boolean(piece),
      "data-muted": muted,
    });
  }

  return { element, draw };
}
