// A tap plays only what its player was looking at.
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;
const CONTROLS = "button, a, label, input, textarea, select";
// Those that people tap twice on purpose: fields, the cards on the table, and steppers.
const REPEATING = "label, input, textarea, select, .place, [data-repeats], [data-repeats] *";

/** Where `skip()` says that a press has cut an animation short, that press does nothing more.
 *  Nor does the second tap of a double one, unless both land on one control that repeats. */
export function guardTaps(root, skip = () => false) {
  let [skipped, touched, last] = [false, false, null];

  function isSecond(event) {
    // A mouse's clicks are counted by the system. A finger's are not, on every phone.
    if (!touched) return event.detail > 1;
    const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_TAP_PIXELS;
    return near && event.timeStamp - last.time < DOUBLE_TAP_MS;
  }

  // A control that is drawn anew after each tap keeps its `data-key`. A move never counts as the same.
  const nameOf = (control) => (control?.dataset.key && !control.dataset.action ? control.dataset.key : control);

  function onClick(event) {
    // The keyboard's clicks have no detail, and a label passes its own on to its input.
    if (!event.detail || event.timeStamp === last?.time) return;
    const element = event.composedPath().find((each) => each.matches?.(CONTROLS));
    const control = nameOf(element);
    const repeats = control === last?.control && (!element || element.matches(REPEATING));
    const stray = skipped || (last && isSecond(event) && !repeats);
    skipped = false;
    if (!stray) return void (last = { control, x: event.clientX, y: event.clientY, time: event.timeStamp });
    event.preventDefault();
    event.stopPropagation();
  }

  root.addEventListener("pointerdown", (event) => ([skipped, touched] = [skip(event), event.pointerType !== "mouse"]), true);
  root.addEventListener("touchstart", () => {}, { passive: true }); // or iOS shows no :active
  root.addEventListener("click", onClick, true);
}
