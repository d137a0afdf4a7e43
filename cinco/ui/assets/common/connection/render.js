// Under `cinco play` the page's HTML has already begun to load the shell, from files.
export async function render({ model, view }) {
  const { mount } = await (window.cincoShell ?? import("cinco/common/connection/mount"));
  return mount(model, view);
}
