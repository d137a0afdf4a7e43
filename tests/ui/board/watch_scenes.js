// Notes in `seen` each flight, caption and mood that the page acts out.
window.seen = {flights: 0, stages: [], moods: []};
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (...options) {
  const root = attach.apply(this, options);
  new MutationObserver((changes) => changes.forEach(({target, addedNodes, attributeName}) => {
    if (target.matches?.(".flights")) seen.flights += addedNodes.length;
    if (target.matches?.(".stage") && addedNodes.length) seen.stages.push(addedNodes[1].textContent);
    if (attributeName) seen.moods.push(target.dataset.mood);
  })).observe(root, {subtree: true, childList: true, attributeFilter: ["data-mood"]});
  return root;
};
localStorage.setItem("cinco.board.speed", '"fast"');
