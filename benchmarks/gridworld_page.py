"""The gridworld in Chromium: from a slider's move to new curves, and frames a second.

python -m benchmarks.gridworld_page
"""

import shutil
import statistics
import tempfile

from playwright.sync_api import Page, sync_playwright

from benchmarks.gridworld import OPEN_FIELD
from tests.support.servers import serving

CASES = {
    "cliff, 20 runs": "",
    "cliff, 100 runs": "runs=100",
    "cliff, 100 runs, two agents": "runs=100&versus=sarsa",
    "slippery 30×30": f"map={OPEN_FIELD}&slip=0.2&step_reward=-1&runs=1",
}

# Each value is new to the server, and the clock stops once the redrawn chart has been painted.
SLIDE = """async (value) => {
  const slider = document.getElementById("set-alpha-slider");
  const bench = document.querySelector("[data-bench]");
  const drawn = new Promise((done) => bench.addEventListener("lab:run", done, { once: true }));
  const start = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await drawn;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
COUNT_FRAMES = """async () => {
  const start = await new Promise(requestAnimationFrame);
  let [frames, now] = [0, start];
  for (; now - start < 2000; frames++) now = await new Promise(requestAnimationFrame);
  return (1000 * frames) / (now - start);
}"""


def frame_rate(page: Page, speed: str) -> float:
    page.get_by_label("Speed").select_option(label=speed)
    page.get_by_role("button", name="First frame").click()
    page.get_by_role("button", name="Play").click()
    return page.evaluate(COUNT_FRAMES)


def measure(page: Page) -> None:
    print(f"{'':30}{'slider, ms':>12}{'slowest':>9}{'fps, walk':>11}{'fps, episodes':>15}")
    for name, query in CASES.items():
        page.goto(f"/labs/gridworld?{query}")
        page.wait_for_selector("[data-figure=returns] .main-svg", timeout=120_000)
        waits = []
        for hundredths in range(20, 36):
            page.wait_for_timeout(100)
            waits.append(page.evaluate(SLIDE, hundredths / 100))
        rates = [frame_rate(page, speed) for speed in ("Walk", "Whole episodes")]
        typical, slowest = statistics.median(waits[1:]), max(waits[1:])
        print(f"{name:30}{typical:12.0f}{slowest:9.0f}{rates[0]:11.0f}{rates[1]:15.0f}")


def main() -> None:
    quiet = {"QTUTOR_LAB_WARM_UP": "false"}
    with (
        tempfile.TemporaryDirectory() as data,
        serving(
            "demo", "--data", data, "--students", 1, "--password", "benchmark", env=quiet
        ) as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=site.url, viewport={"width": 1440, "height": 1100})
        page.goto("/login")
        page.fill("[name=username]", "student001")
        page.fill("[name=password]", "benchmark")
        page.keyboard.press("Enter")
        page.wait_for_url("/")
        measure(page)


if __name__ == "__main__":
    main()
