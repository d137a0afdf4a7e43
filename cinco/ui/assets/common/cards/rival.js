// Who sits across the table. Texts name him by the blank {rival}.
import { createWords } from "cinco/common/cards/words";
import { markup } from "cinco/common/dom";

export const KEEPER = "cuervo";

/** `seated()` gives the rival's name in the catalogue, or nothing for El Cuervo. `friend()` gives a person's. */
export function createRival(link, seated, friend = () => null) {
  const { language } = link;
  const { extras, portraits } = link.constants.modes;
  const rival = () => (friend() ? "guest" : (seated() ?? KEEPER));
  // A person may be anybody, so a text that says "he" has a twin for them.
  const fitting = (key) => (friend() && link.t(`${key}.friend`) !== `${key}.friend` ? `${key}.friend` : key);
  const t = (key, blanks) => link.t(fitting(key), { rival: friend() || extras[rival()][language].name, ...blanks });

  /** His own line for the occasion, or else the house's. */
  function says(occasion) {
    if (friend()) return null; // who speaks for themselves
    const own = `says.${rival()}.${occasion}`;
    return t(own) === own ? t(`says.${occasion}`) : t(own);
  }

  return { t, language, extras, rival, says, words: createWords(t, language, extras), portraitOf: (name) => markup(portraits[name]) };
}
