// The GM's tools that draw and erase thin walls, doors and windows during a fight.

import { performAction } from "./action_controls.js";
import { createSvgElement, delegateEvent, findElement, findElements } from "./common.js";
import { MAP_SIZE, selectDragTool } from "./map_drag_tools.js";
import {
  formatPoint,
  getPointDistance,
  getPortalEnds,
  isSamePoint,
  snapToSegments,
} from "./segment_geometry.js";
import { getPixelsPerSquare, mapSvg, SQUARE_SIZE } from "./viewport.js";

const PICK_RADIUS_PIXELS = 14;
const MAX_SNAP_RADIUS = 0.4;
const HINTS = {
  add: "drag along a new wall, or tap for one square of it",
  door: "tap a wall for a door, or drag a wider one",
  window: "tap a wall for a window, or drag a wider one",
  erase: "tap or drag along a wall to open it; drag across it to remove it",
};
const toolbar = findElement("#wall-tools");
const previewLine = createSvgElement("path", { id: "wall-preview" });

// Return the segments that the map shows.
function listSegments() {
  const paths = findElements("#ground :is(.walls, .windows, .thin-door)");
  const subpaths = paths.flatMap((path) => path.getAttribute("d").split("M").slice(1));
  return subpaths.map((text) => ({ ends: text.split(/[ L]/).map((value) => value / SQUARE_SIZE) }));
}

// Return the two ends of the line that a gesture draws. A tap gives the width of one square.
function getLinePoints(start, end) {
  const segments = listSegments();
  const radius = Math.min(MAX_SNAP_RADIUS, PICK_RADIUS_PIXELS / getPixelsPerSquare());
  const points = [start, end].map((point) => snapToSegments(point, segments, radius, true));
  if (getPointDistance(start, end) > MAX_SNAP_RADIUS && !isSamePoint(...points)) return points;
  const ends = getPortalEnds(start, segments, MAP_SIZE);
  return [ends.slice(0, 2), ends.slice(2)];
}

function selectWallTool(mode) {
  selectDragTool({
    hint: HINTS[mode],
    onDrag(start, end) {
      const points = getLinePoints(start, end).map((point) =>
        point.map((coordinate) => coordinate * SQUARE_SIZE),
      );
      previewLine.setAttribute("d", `M${points.join("L")}`);
      previewLine.dataset.mode = mode;
      mapSvg.append(previewLine);
    },
    onCancel: () => previewLine.remove(),
    onDrop(start, end) {
      const line = getLinePoints(start, end).map(formatPoint).join(" ");
      performAction({ verb: "walls", arguments: { mode, line } });
    },
    onDeselect: () => showToolbar(""),
  });
  showToolbar(mode);
}

function showToolbar(mode) {
  toolbar.hidden = !mode;
  findElement("#edit-walls").ariaPressed = Boolean(mode);
  for (const button of toolbar.children) button.ariaPressed = button.dataset.wallTool === mode;
}

delegateEvent("click", "[data-wall-tool]", (button) => {
  if (button.id === "edit-walls" && !toolbar.hidden) return selectDragTool(null);
  findElement("[data-map-tool][aria-pressed=true]")?.click();
  return selectWallTool(button.dataset.wallTool);
});
