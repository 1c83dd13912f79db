// The GM's fog controls: the overlay switch, and dragging out a region for a fog action.

import { performAction } from "./action_controls.js";
import { createSvgElement, delegateEvent, findElement } from "./common.js";
import { MAP_SIZE, selectDragTool } from "./map_drag_tools.js";
import { getSquareAtPoint } from "./segment_geometry.js";
import { formatSquareName } from "./squares.js";
import { mapSvg, SQUARE_SIZE } from "./viewport.js";

const OVERLAY_STORAGE_KEY = "no fog overlay";
const regionOutline = createSvgElement("rect", { id: "fog-region" });

const getPointSquare = (point) => getSquareAtPoint(point, MAP_SIZE);

function drawRegion(...points) {
  const [[startX, startY], [endX, endY]] = points.map(getPointSquare);
  const bounds = {
    x: Math.min(startX, endX),
    y: Math.min(startY, endY),
    width: Math.abs(startX - endX) + 1,
    height: Math.abs(startY - endY) + 1,
  };
  for (const [name, value] of Object.entries(bounds)) {
    regionOutline.setAttribute(name, value * SQUARE_SIZE);
  }
  mapSvg.append(regionOutline);
}

delegateEvent("click", "[data-fog-tool]", ({ dataset: { fogTool: mode } }) => {
  findElement('[data-tab-name="fight"]').click();
  selectDragTool({
    hint: `drag over the region to ${mode}`,
    onDrag: drawRegion,
    onCancel: () => regionOutline.remove(),
    onDrop(...points) {
      const region = points.map(getPointSquare).map(formatSquareName).join(":");
      selectDragTool(null);
      performAction({ verb: "fog", arguments: { mode, region } });
    },
  });
});

const overlaySwitch = findElement("#fog-overlay");
overlaySwitch.checked = !localStorage.getItem(OVERLAY_STORAGE_KEY);
overlaySwitch.addEventListener("change", () =>
  localStorage.setItem(OVERLAY_STORAGE_KEY, overlaySwitch.checked ? "" : "yes"),
);
