// HTML from the server, whose buttons answer with their name and value.
export function render({ model }) {
  const root = document.createElement("div");
  const buttons = () => [...root.querySelectorAll("button")];

  function draw() {
    const focused = root.getRootNode().activeElement?.ariaLabel;
    root.innerHTML = model.markup;
    if (focused) buttons().find((button) => button.ariaLabel === focused)?.focus({ preventScroll: true });
  }

  /** A phone on the home network has no clipboard API, so the text is selected too. */
  async function copy(button) {
    const code = root.querySelector("pre");
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    if (copied) button.textContent = button.value;
  }

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.name === "copy") copy(button);
    else if (button) model.send_msg([button.name, button.value]);
  });
  model.on("markup", draw);
  draw();
  return root;
}
