// Clicks through one decision, and tells whether every button on the way was on the screen.
(desk) => {
  const shown = (button) => {
    const box = button.getBoundingClientRect();
    return box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight;
  };
  let allShown = true;
  while (desk.dataset.turn) {
    const open = ':not([aria-disabled="true"], .back)';
    const button = desk.querySelector(`.option${open}`) ?? desk.parentNode.querySelector(`.held${open}`);
    allShown &&= shown(button);
    button.click();
  }
  return allShown;
}
