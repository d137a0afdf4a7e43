// Plays the pieces in turn. Notes are handed to the audio thread a moment before they sound,
// a few at a time, so the page never waits for the music.
import { createGuitar } from "cinco/common/sound/guitar";
import { PIECES } from "cinco/common/sound/pieces";
import { perform } from "cinco/common/sound/score";

const AHEAD_SECONDS = 0.8;
const PAUSE_SECONDS = 2.5;
const LEAD_IN_SECONDS = 0.3;

/** Returns advance(), to be called several times a second. */
export function createPlaylist(context, output, onPiece, firstPiece) {
  const pluck = createGuitar(context, output);
  let track = firstPiece;
  let waiting = [];
  let start = 0;
  let end = 0;

  function beginPiece() {
    const piece = PIECES[track++ % PIECES.length];
    const { notes, seconds } = perform(piece);
    waiting = notes;
    start = context.currentTime + LEAD_IN_SECONDS;
    end = start + seconds + PAUSE_SECONDS;
    onPiece(piece.title);
  }

  return () => {
    if (context.currentTime >= end) beginPiece();
    while (waiting.length && start + waiting[0].at < context.currentTime + AHEAD_SECONDS) {
      const note = waiting.shift();
      // Notes missed while the page was stalled would all sound at once.
      if (start + note.at >= context.currentTime) pluck(note, start);
    }
  };
}
