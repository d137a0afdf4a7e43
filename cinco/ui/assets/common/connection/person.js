// What the server may say, on any page, about the person who has it open.
import { createSummons } from "cinco/common/connection/summons";

// What this browser remembers of one person, rather than of how it is set up.
const PERSONAL = ["friends.name", "board.learned", "board.character", "board.drafts"];

/**
 * Listens for that news, and returns the element in which a summons shows.
 * @param {any} link
 */
export function followPerson(link) {
  const summons = createSummons((match) => link.send("dismiss_summons", { match }));
  link.on("summons", summons.show);
  link.on("restart", () => location.reload());
  link.on("new_hands", () => {
    for (const key of PERSONAL) link.remember(key, null);
  });
  return summons.element;
}
