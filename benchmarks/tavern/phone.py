"""The menu on a slow phone: how long it takes and what it weighs, at first and coming back."""

import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.async_api import BrowserContext, Page

from benchmarks.tavern.guest import seat_guests
from benchmarks.tavern.hosting import PATIENCE, run_server
from benchmarks.tavern.speed import APPS, open_chromium
from cinco.core.documents import Json

_PHONE: Json = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
_SLOWER = 4
_BYTES_A_SECOND = 1_600_000 / 8
_NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": _BYTES_A_SECOND,
    "uploadThroughput": _BYTES_A_SECOND,
}
_QUIET_MS = 1500
_VISITS = ("first", "back")


async def phone(rounds: int = 1, beside: Path | None = None) -> Json:
    """Time and weigh the menu on a phone 4 times slower, at 1.6 Mbit/s and 150 ms.

    An empty Panel app is measured too, and so is any checkout of Cinco that `beside` names. The
    weight includes what is fetched after the menu shows. The targets are 900 kB at the first
    visit, and coming back 50 kB and at most a second more than the empty app.
    """
    with ExitStack() as servers:
        hosts = {name: servers.enter_context(run_server(app[0])) for name, app in APPS.items()}
        contents = {name: app[1] for name, app in APPS.items()}
        if beside:
            hosts["beside"] = servers.enter_context(run_server(checkout=beside))
            contents["beside"] = contents["cinco"]
        for name in hosts.keys() - {"empty"}:  # so that no compiling is timed
            (guest,) = await seat_guests(hosts[name].url, 1, hints=True)
            guest.leave()
        visits: dict[tuple[str, str], list[Json]] = {}
        async with open_chromium() as browser:
            for _ in range(rounds):
                for name, host in hosts.items():
                    profile = await browser.new_context(**_PHONE)
                    for visit in _VISITS:
                        figures = await _visit(profile, host.url, contents[name])
                        visits.setdefault((name, visit), []).append(figures)
                    await profile.close()
    return {f"{name}_{visit}": _medians(each) for (name, visit), each in visits.items()}


async def _visit(profile: BrowserContext, url: str, content: str) -> Json:
    """Open a page in a new tab, and return when it showed and how many kilobytes came."""
    page = await profile.new_page()
    page.set_default_timeout(PATIENCE * 1000)
    sizes: list[int] = []
    tools = await profile.new_cdp_session(page)
    tools.on("Network.loadingFinished", lambda file: sizes.append(file["encodedDataLength"]))
    tools.on(
        "Network.webSocketFrameReceived",
        lambda frame: sizes.append(len(frame["response"]["payloadData"].encode())),
    )
    await tools.send("Network.enable")
    await tools.send("Network.emulateNetworkConditions", _NETWORK)
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWER})
    began = time.perf_counter()
    await page.goto(url, wait_until="commit")
    await page.locator(content).first.wait_for()
    seconds = time.perf_counter() - began
    await _wait_for_quiet(page, sizes)
    paints = await page.evaluate("performance.getEntriesByType('paint').map((p) => p.startTime)")
    await page.close()
    return {"painted_s": max(paints) / 1000, "shown_s": seconds, "kilobytes": sum(sizes) / 1000}


async def _wait_for_quiet(page: Page, sizes: list[int]) -> None:
    """Return once nothing has arrived for a while."""
    arrived = None
    while arrived != len(sizes):
        arrived = len(sizes)
        await page.wait_for_timeout(_QUIET_MS)


def _medians(visits: list[Json]) -> Json:
    return {name: round(median(visit[name] for visit in visits), 2) for name in visits[0]}
