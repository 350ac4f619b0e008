"""Retake every picture in the docs: `make pictures`."""

import io

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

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


def in_commonest_colours(frame, model):
    """Pillow's own palettes would merge the page's pale tints."""
    palette = np.array([colour for _, colour in sorted(model.getcolors(2**24), reverse=True)[:255]], np.uint8)
    nearest = KDTree(palette).query(np.asarray(frame))[1]
    image = Image.fromarray(nearest.astype(np.uint8))
    image.putpalette(palette.tobytes())
    return image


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
    first, *rest = (in_commonest_colours(frame, frames[-1]) for frame in frames)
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
