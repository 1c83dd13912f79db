// The GM's tools that take over the pointer on the map: the fog's regions, and walls.

import { delegateEvent } from "./common.js";
import { setDefaultMapStatus } from "./map_preview.js";
import { clampPointToMap } from "./segment_geometry.js";
import { getSvgPoint, mapSvg, SQUARE_SIZE } from "./viewport.js";

export const MAP_SIZE = [mapSvg.dataset.width, mapSvg.dataset.height].map(Number);
// { hint, onDrag(start, end), onDrop(start, end), onCancel(), onDeselect() }. Points are in squares.
let selectedTool = null;
let startPoint = null;

export function selectDragTool(tool) {
  selectedTool?.onCancel();
  selectedTool?.onDeselect?.();
  [selectedTool, startPoint] = [tool, null];
  mapSvg.classList.toggle("selecting", Boolean(tool));
  setDefaultMapStatus(tool?.hint ?? "");
}

function getEventPoint(event) {
  const { x, y } = getSvgPoint(event);
  return clampPointToMap([x / SQUARE_SIZE, y / SQUARE_SIZE], MAP_SIZE);
}

function handlePointerEvent(event) {
  if (!selectedTool || !mapSvg.contains(event.target)) return;
  event.stopPropagation();
  const [tool, point] = [selectedTool, getEventPoint(event)];
  if (event.type === "pointerdown" && event.isPrimary && !event.button) {
    mapSvg.setPointerCapture(event.pointerId);
    startPoint = point;
  } else if (["pointerdown", "pointercancel"].includes(event.type)) {
    startPoint = null;
    tool.onCancel();
  }
  if (!startPoint) return;
  if (event.type === "pointerup") {
    const start = startPoint;
    startPoint = null;
    tool.onCancel();
    tool.onDrop(start, point);
  } else {
    tool.onDrag(startPoint, point);
  }
}

// In the capture phase, so that the drag neither pans the map nor moves a token.
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  document.addEventListener(type, handlePointerEvent, { capture: true });
}
// Any other button deselects the tool, so that a later tap on the map changes nothing.
delegateEvent(
  "click",
  "button:not([data-fog-tool], [data-wall-tool], [data-zoom], [data-step], #enlarge)",
  () => selectedTool && selectDragTool(null),
);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && selectedTool) selectDragTool(null);
});
