// Ordering the hand: by dragging with a mouse or a finger, or with Shift and the arrow keys.
const SLACK = 8; // pixels that a tap may wander
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** `onOrder(cards, moved)` gets the new order; `onDrop(card, place)` may claim a card let go elsewhere. */
export function makeReorderable(hand, { onOrder, onDrop }) {
  const row = hand.element;
  let drag = null;
  let dragged = false;

  function moveTo(place, index) {
    const places = hand.places();
    const order = places.toSpliced(places.indexOf(place), 1).toSpliced(index, 0, place);
    if (order.some((other, i) => other !== places[i])) {
      onOrder(order.flatMap((other) => other.cards), { place, index });
    }
  }

  function nearest({ clientX, clientY }) {
    const gaps = drag.homes.map((box) => Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** The other cards step aside, to show where this one would go. */
  function makeRoom(index) {
    const { places, place, homes } = drag;
    places.toSpliced(places.indexOf(place), 1).toSpliced(index, 0, place).forEach((other, to) => {
      const from = homes[places.indexOf(other)];
      if (other !== place) other.style.translate = `${homes[to].x - from.x}px ${homes[to].y - from.y}px`;
    });
  }

  function release() {
    row.classList.remove("sorting");
    drag.place.classList.remove("dragged");
    for (const place of drag.places) place.style.translate = "";
    drag = null;
  }

  row.addEventListener("pointerdown", (event) => {
    const [place, places] = [event.target.closest(".own"), hand.places()];
    dragged = false;
    if (!place || event.button || drag) return;
    const homes = places.map((other) => other.getBoundingClientRect());
    drag = { place, places, homes, x: event.clientX, y: event.clientY };
    place.setPointerCapture(event.pointerId);
  });

  row.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    dragged ||= Math.hypot(dx, dy) > SLACK;
    if (!dragged) return;
    row.classList.add("sorting");
    drag.place.classList.add("dragged");
    drag.place.style.translate = `${dx}px ${dy}px`;
    makeRoom(nearest(event));
  });

  row.addEventListener("pointerup", (event) => {
    if (!drag) return;
    const [{ place }, index] = [drag, nearest(event)];
    release();
    if (!dragged || !place.isConnected) return;
    const under = row.getRootNode().elementFromPoint(event.clientX, event.clientY);
    if (!onDrop(place.cards[0], under?.closest(".place"))) moveTo(place, index);
  });

  for (const type of ["pointercancel", "lostpointercapture"]) {
    row.addEventListener(type, () => drag && release(), true);
  }
  // A drag ends in a click, which must not pick the card. A keyboard's click has no detail.
  row.addEventListener("click", (event) => dragged && event.detail && event.stopPropagation(), true);

  row.addEventListener("keydown", (event) => {
    const [place, places] = [event.target.closest(".own"), hand.places()];
    if (!place || !event.shiftKey || !(event.key in STEPS)) return;
    event.preventDefault();
    const index = places.indexOf(place) + STEPS[event.key];
    if (places[index]) moveTo(place, index);
  });
}
