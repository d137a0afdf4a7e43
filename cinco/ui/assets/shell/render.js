import { mount } from "cinco/shell/mount";

export function render({ model, view }) {
  return mount(model, view, (script) => import(script));
}
