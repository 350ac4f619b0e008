"""Retake every picture in the docs: `make pictures`."""

import io

import numpy as np
from PIL import Image

from tests.browser import driver

FOLDER = driver.ROOT / "docs" / "pictures"
STILLS = {
    "steer": ("?side=Steer&step=7&node=1&steer=[[[0],0,1.5]]", "dark"),
    "baselines": ("baselines", "light"),
    "ensembles": ("ensembles", "light"),
    "anomalies": ("anomalies", "light"),
    "predict": ("predict", "light"),
    "data": ("data", "light"),
    "puzzle": ("puzzle", "light"),
}


def screen(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def film_the_growth(visitor):
    """The page's clock is held, so that each frame of a split is taken at the same moment on any machine."""
    page = visitor.open("?step=0")
    frames, durations = [screen(page)], [900]
    page.evaluate("""() => {
        const [frame, now] = [requestAnimationFrame.bind(window), performance.now.bind(performance)];
        window.filmed = [];
        window.filmStep = (button) => {
            window.requestAnimationFrame = (draw) => filmed.push(draw);
            window.began = now();
            button.click();
            window.requestAnimationFrame = frame;
        };
        window.filmAt = (milliseconds) => {
            window.requestAnimationFrame = () => 0;
            filmed.at(-1)(began + milliseconds);
            window.requestAnimationFrame = frame;
        };
    }""")
    button = page.get_by_role("button", name="Next split")
    while button.get_attribute("aria-disabled") == "false":
        button.evaluate("filmStep")
        visitor.settle()
        for milliseconds in (40, 90, 150, 230, 1000):
            page.evaluate("filmAt", milliseconds)
            frames.append(screen(page))
            durations.append(70 if milliseconds < 1000 else 1100)
    durations[-1] = 3000
    # As one strip, since Pillow rounds colours coarsely when it is given a palette.
    strip, (width, height) = Image.fromarray(np.vstack(frames)).quantize(255), frames[0].size
    first, *rest = (strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height))
    first.save(FOLDER / "grow.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def main():
    FOLDER.mkdir(exist_ok=True)
    with driver.server() as server, driver.chromium() as browser:
        film_the_growth(driver.Visitor(browser, server.url))
        for name, (path, theme) in STILLS.items():
            visitor = driver.Visitor(browser, server.url, theme)
            screen(visitor.open(path)).save(FOLDER / f"{name}.png", optimize=True)
            visitor.close()


main()
