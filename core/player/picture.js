// Saves the tree, as it is drawn now, as a file that needs no style sheet.

const NARROWEST_PICTURE = 360;
const KEPT_STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["opacity", "font-family", "font-size", "font-weight", "text-anchor"],
];

function flatCopy(original, parent) {
  const style = getComputedStyle(original);
  if (style.display === "none" || original.matches("title, .fold, .above")) return;
  const copy = parent.appendChild(original.cloneNode(false));
  for (const name of ["class", "style", "data-node", "data-fold"]) copy.removeAttribute(name);
  for (const name of KEPT_STYLES) copy.setAttribute(name, style.getPropertyValue(name));
  if (original.matches(".mix")) copy.setAttribute("transform", style.transform);
  for (const child of original.childNodes) {
    if (child.nodeType === Node.TEXT_NODE) copy.append(child.data.replace(/[\0-\x08\v\f\x0e-\x1f]/g, " "));
    else flatCopy(child, copy);
  }
}

function pictureOf(world, data, surface) {
  const bounds = world.getBBox();
  const width = Math.ceil(Math.max(bounds.width, NARROWEST_PICTURE) + 40);
  let [x, y] = [4, 14];
  const entries = [["none", data.legendTitle], ...data.legend].map(([fill, label]) => {
    const room = label ? textWidth(label) + 30 : 14;
    [x, y] = x + room > width ? [20 + room, y + 18] : [x + room, y];
    return { fill, label, x: x - room, y };
  });
  const height = Math.ceil(bounds.height + y + 56);
  const { color, backgroundColor, fontFamily } = getComputedStyle(surface);
  const picture = svg(null, "svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily });
  svg(picture, "rect", { width, height, fill: backgroundColor });
  for (const { label, ...swatch } of entries) {
    svg(picture, "rect", { ...swatch, width: 11, height: 11, rx: 3 });
    svg(picture, "text", { x: swatch.x + 16, y: swatch.y + 10, fill: color, "font-size": 12 }, label);
  }
  const tree = svg(picture, "g", { transform: `translate(${(width - bounds.width) / 2 - bounds.x} ${y + 36 - bounds.y})` });
  for (const layer of world.children) flatCopy(layer, tree);
  return { width, height, text: new XMLSerializer().serializeToString(picture) };
}

async function savePicture(picture, name, format) {
  let file = new Blob([picture.text], { type: "image/svg+xml" });
  if (format === "png") {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(picture.text)}` });
    await image.decode();
    const scale = Math.min(3, 12000 / Math.max(picture.width, picture.height));
    const canvas = new OffscreenCanvas(picture.width * scale, picture.height * scale);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await canvas.convertToBlob();
  }
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}
