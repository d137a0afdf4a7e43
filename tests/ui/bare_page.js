import icon from "cinco/common/art/icon.svg";

export function start(link) {
  window.link = link;
  window.starts = (window.starts ?? 0) + 1;
  const element = document.createElement("main");
  element.style.color = "white";
  element.dataset.icon = icon.slice(0, 4);
  link.on("state", (state) => (element.textContent = JSON.stringify(state)));
  link.on("thought", (thought) => (window.thought = thought));
  return element;
}
