// Mounts the player in Streamlit, and reports its place at most a few times a second.

const REPORT_MILLISECONDS = 200;
const mounts = new WeakMap();

export default function ({ data, parentElement, setStateValue }) {
  const mount = mounts.get(parentElement) ?? {};
  mounts.set(parentElement, mount);
  mount.report = () => {
    const place = mount.unreported;
    mount.unreported = null;
    mount.timer = place && setTimeout(() => mount.report(), REPORT_MILLISECONDS);
    if (place) setStateValue("place", place);
  };
  if (mount.tree !== data.tree) {
    const content = JSON.parse(data.content);
    mount.player ??= new Player(parentElement, content, (place) => {
      mount.unreported = { ...place, cue: mount.cue };
      if (!mount.timer) mount.report();
    });
    mount.player.surface.style.setProperty("--player-height", data.height);
    mount.player.load(content);
  }
  if (mount.tree !== data.tree || mount.cue !== data.cue) mount.player.show(data.step, data.node, data.lightPath);
  Object.assign(mount, { tree: data.tree, cue: data.cue });
  return () => {
    clearTimeout(mount.timer);
    mount.player.close();
    mounts.delete(parentElement);
  };
}
