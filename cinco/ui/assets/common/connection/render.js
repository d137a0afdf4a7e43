import { mount } from "cinco/common/connection/mount";

export function render({ model, view }) {
  return mount(model, view, (script) => import(script));
}
