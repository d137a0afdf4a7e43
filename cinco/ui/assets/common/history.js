// The address says what is on show, so that a reload, Back and Forward all lead there.
const NAMES = ["match", "lesson", "invite", "in", "lessons"]; // the last two only bring somebody here

/** `queryOf(state)` is {} for the menu; `go(query)` asks the server for what an address names. */
export function followHistory(link, queryOf, go) {
  if (!link.served) return;
  const here = () => Object.fromEntries([...new URLSearchParams(location.search)].filter(([name]) => NAMES.includes(name)));
  const isMenu = (query) => !Object.keys(query).length;
  if (!isMenu(here())) link.askForMatch(here().match ?? null);
  let [arrived, journeys] = [false, 0];

  function note(state, replacing) {
    const [query, address] = [state.offer ? { invite: state.offer.token } : queryOf(state), new URL(location.href)];
    for (const name of NAMES) address.searchParams.delete(name);
    for (const entry of Object.entries(query)) address.searchParams.set(...entry);
    if (JSON.stringify(query) === JSON.stringify(here())) return;
    // One table takes the place of another, so that Back from any of them is the menu.
    const step = !replacing && isMenu(query) !== isMenu(here());
    history[step ? "pushState" : "replaceState"](null, "", address);
  }

  link.on("state", (state) => {
    if (!journeys) note(state, !arrived);
    arrived = true;
  });
  window.addEventListener("popstate", async () => {
    journeys += 1;
    await go(here());
    journeys -= 1;
    if (!journeys) note(link.state, true);
  });
}
