// The end of «Mis juegos»: the games that were deleted, and can still be brought back.
import { h } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { createFormats } from "cinco/common/formats";

/**
 * @param {any} link
 * @param {{id: string, when: number}[]} deleted
 * @param {(listed: any) => {result: string, mark: string | Node, name: string}} describe
 * @param {(match: string) => void} restore
 */
export function deletedList({ t, language }, deleted, describe, restore) {
  if (!deleted.length) return [];
  const formats = createFormats(language);

  /** @param {{id: string, when: number}} listed */
  function row(listed) {
    const { result, mark, name } = describe(listed);
    const facts = h("small", {}, `${formats.when(listed.when)} · #${listed.id.slice(0, 4)}`);
    return h(
      "li",
      {},
      h("b", {}, mark),
      h("span", {}, `${t(`matches.${result}`)} · ${name}`, facts),
      plain(t("matches.restore"), () => restore(listed.id)),
    );
  }

  return [h("h3", {}, t("matches.bin")), h("ul.deleted", {}, deleted.map(row))];
}
