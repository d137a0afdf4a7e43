// Cards, choices and events in words.
import { createFormats } from "cinco/common/formats";
import { REGIONS, resultOf } from "cinco/cousins/pieces";

const LANGUAGES = ["es", "en"]; // the order of a card's names

export function createWords(t, language, deck) {
  const either = new Intl.ListFormat(language, { type: "disjunction" });
  const { number, signed, percent } = createFormats(language);
  const capital = (text) => text[0].toUpperCase() + text.slice(1);

  const name = (card) => deck[card].names[LANGUAGES.indexOf(language)];
  const house = (which) => t(`house.${which}`);
  const zone = (which) => t(`zone.${which}`);
  const result = ([matching, face]) => t(`result.${matching}`, { face });
  const counted = (whose, count) => t(`cubes.${whose}`, { count });

  const anyOf = (items) => either.format(items);
  /** The troops that the rival would lose or, below zero, the reader. */
  const swing = (troops) => t(`swing.${["lose", "even", "win"][Math.sign(troops) + 1]}`, { count: Math.abs(troops) });

  function places(zones) {
    const everywhere = REGIONS.every((region) => zones.includes(region));
    const listed = everywhere ? ["any_region", ...zones.filter((z) => !REGIONS.includes(z))] : zones;
    return either.format(listed.map(zone));
  }

  function effect({ whose, sources, targets, cubes }) {
    const amount = cubes > 1 ? t("up_to", { cubes: counted(whose, cubes) }) : counted(whose, 1);
    return whose === "french" ? t("effect.french", { amount }) : `${amount}: ${places(sources)} → ${places(targets)}`;
  }

  const effects = (list) => list.map((each) => `${capital(effect(each))}.`).join(" ");

  function change(card) {
    const shifts = ["points", "place", "remove", "troops"].filter((key) => card[key]);
    return [
      ...shifts.map((key) => t(`change.${key}`, { by: signed(card[key]) })),
      ...card.forbid.map((kind) => t(`change.forbid.${kind}`)),
      ...(card.secondaries === "marked" ? [] : [t(`change.${card.secondaries}`)]),
    ].join(" ");
  }

  /** An option, without the card that pays for it. */
  function choice(option, phase) {
    const { kind, count = 0, source, target, from_south: south = 0 } = option;
    if (kind === "event" || kind === "effect") return `${count}: ${zone(source)} → ${zone(target)}`;
    if (kind === "move") {
      const from = target === "central" ? [[count - south, "north"], [south, "south"]] : [[count, "central"]];
      return `${from.filter(([n]) => n).map(([n, z]) => `${n} ${zone(z)}`).join(" + ")} → ${zone(target)}`;
    }
    const blanks = { count, card: option.card && name(option.card), zone: target && zone(target), result: option.result && result(option.result) };
    return t(kind === "decline" ? `choice.decline.${phase}` : `choice.${kind}`, blanks);
  }

  /** The line of the log for an event, if it has one. */
  function line(event) {
    const { what, card, dice, count, action } = event;
    const blanks = { house: event.house && house(event.house), card: card && name(card), count, dice: dice?.join("·") };
    if (dice?.length === 3) blanks.result = result(resultOf(dice));
    switch (what) {
      case "dealt":
        return null;
      case "action":
        return actionLine(action, blanks);
      case "change":
        return `${blanks.card}: ${change(deck[card])}`;
      case "cubes":
      case "french": {
        const cubes = counted(what === "french" ? what : "own", count);
        if (event.source === "field" && event.target === "supply") return t(`log.lost.${what}`, { ...blanks, cubes });
        return `${blanks.house}, ${cubes}: ${zone(event.source)} → ${zone(event.target)}.`;
      }
      case "die":
      case "exposed":
        return t(`log.${what}.${event.success ? "yes" : "no"}`, { ...blanks, zone: event.target && zone(event.target) });
      case "compared": {
        const [attack, defence] = event.results.map(result);
        return t(attack === defence ? "log.tie" : "log.compared", { attack, defence });
      }
      default:
        return t(`log.${what}`, blanks);
    }
  }

  function actionLine({ kind, card, result: claimed }, blanks) {
    if (["swap", "commit", "repair", "withdraw", "discard"].includes(kind) || (kind === "place" && !card)) return null;
    if (card) return t("log.played", { ...blanks, card: name(card), use: t(`use.${kind}`) });
    return t(`log.${kind}`, { ...blanks, result: claimed && result(claimed) });
  }

  return { capital, name, house, zone, result, percent, number, anyOf, swing, effect, effects, change, choice, line };
}
