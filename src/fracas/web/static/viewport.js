// The viewport of the table's map: panning, zooming and the enlarged layout.

import { delegateEvent, findElement } from "./common.js";

export const mapSvg = findElement("#map");
export const SQUARE_SIZE = Number(mapSvg.dataset.square);
const viewBox = mapSvg.viewBox.baseVal;
const fullViewBox = { x: viewBox.x, y: viewBox.y, width: viewBox.width, height: viewBox.height };
const clampValue = (value, minimum, maximum) => Math.min(maximum, Math.max(minimum, value));

export const getSvgPoint = ({ clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(mapSvg.getScreenCTM().inverse());
export const getPixelsPerSquare = () => mapSvg.getScreenCTM().a * SQUARE_SIZE;

export function panViewport(deltaX, deltaY) {
  viewBox.x = clampValue(
    viewBox.x + deltaX,
    fullViewBox.x - viewBox.width / 2,
    fullViewBox.x + fullViewBox.width - viewBox.width / 2,
  );
  viewBox.y = clampValue(
    viewBox.y + deltaY,
    fullViewBox.y - viewBox.height / 2,
    fullViewBox.y + fullViewBox.height - viewBox.height / 2,
  );
}

export function zoomViewport(
  factor,
  center = { x: viewBox.x + viewBox.width / 2, y: viewBox.y + viewBox.height / 2 },
) {
  const scale = clampValue(
    1 / factor,
    (2 * SQUARE_SIZE) / viewBox.width,
    (1.3 * fullViewBox.width) / viewBox.width,
  );
  const [x, y] = [viewBox.x, viewBox.y];
  Object.assign(viewBox, { width: viewBox.width * scale, height: viewBox.height * scale });
  panViewport((center.x - x) * (1 - scale), (center.y - y) * (1 - scale));
}

// Return whether the center of square (`x`, `y`) is on screen, and `margin` pixels from the edge.
export function isSquareInView(x, y, margin = 0) {
  const center = new DOMPoint((x + 0.5) * SQUARE_SIZE, (y + 0.5) * SQUARE_SIZE);
  const screenPoint = center.matrixTransform(mapSvg.getScreenCTM() ?? undefined);
  const bounds = mapSvg.getBoundingClientRect();
  return (
    screenPoint.x > bounds.left + margin &&
    screenPoint.x < bounds.right - margin &&
    screenPoint.y > bounds.top + margin &&
    screenPoint.y < bounds.bottom - margin
  );
}

// Return the center nearest to square `index` at which a view of `viewLength` stays on the map.
function clampCenter(index, viewLength, mapStart, mapLength) {
  const inset = Math.min(viewLength, mapLength) / 2;
  return clampValue((index + 0.5) * SQUARE_SIZE, mapStart + inset, mapStart + mapLength - inset);
}

// Center the viewport on square (`x`, `y`) if it is out of view, or near the edge while zoomed in.
export function scrollToSquare(x, y) {
  const bounds = mapSvg.getBoundingClientRect();
  const margin = viewBox.width < fullViewBox.width ? Math.min(bounds.width, bounds.height) / 4 : 0;
  if (!isSquareInView(x, y, margin) && bounds.width) {
    const scale = mapSvg.getScreenCTM().a;
    const centerX = clampCenter(x, bounds.width / scale, fullViewBox.x, fullViewBox.width);
    const centerY = clampCenter(y, bounds.height / scale, fullViewBox.y, fullViewBox.height);
    panViewport(centerX - viewBox.x - viewBox.width / 2, centerY - viewBox.y - viewBox.height / 2);
  }
}

function setMapEnlarged(isEnlarged) {
  document.body.classList.toggle("enlarged", isEnlarged);
  findElement("#enlarge").ariaPressed = isEnlarged;
}

// Until the viewer chooses, a map with a picture is enlarged where the other panels still fit.
const isEnlargedByDefault = findElement(".pictured") && matchMedia("(min-width: 80rem)").matches;
if (findElement("#enlarge")) {
  setMapEnlarged(Boolean(localStorage.getItem("larger map") ?? isEnlargedByDefault));
}
delegateEvent("click", "#enlarge", (button) => {
  setMapEnlarged(button.ariaPressed !== "true");
  localStorage.setItem("larger map", button.ariaPressed === "true" ? "yes" : "");
});

// Zoom in on a large map at load, so that its tokens are legible and large enough to tap.
if (getPixelsPerSquare() && getPixelsPerSquare() < 20) zoomViewport(30 / getPixelsPerSquare());

mapSvg.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomViewport(
      Math.exp(-clampValue(event.deltaY, -60, 60) / (event.ctrlKey ? 100 : 350)),
      getSvgPoint(event),
    );
  },
  { passive: false },
);
delegateEvent("click", "[data-zoom]", ({ dataset }) => {
  if (dataset.zoom === "fit") Object.assign(viewBox, fullViewBox);
  else zoomViewport(dataset.zoom === "plus" ? 1.4 : 1 / 1.4);
});
