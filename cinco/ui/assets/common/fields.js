// Controls that the menu and Opciones share.
import { h } from "cinco/common/dom";

/** A row of radio buttons; `choices` are [value, label]. */
export function segmented(name, legend, choices, chosen, onChoose) {
  const option = ([value, label]) =>
    h("label", {}, h("input", { type: "radio", name, value: String(value), checked: value === chosen, onchange: () => onChoose(value) }), h("span", {}, label));
  return h(".field", { role: "radiogroup", "aria-label": legend }, h("span.legend", {}, legend), h(".segments", {}, choices.map(option)));
}

export const field = (legend, ...controls) => h(".field", {}, h("span.legend", {}, legend), h(".inline", {}, controls));

export const plain = (label, onclick) => h("button.plain", { onclick }, label);
