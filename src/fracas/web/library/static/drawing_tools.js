// The builder's tools that draw, move and erase thin walls, doors, windows and lights.

import { findElement, createSvgElement } from "../../static/common.js";
import {
  clampPointToMap,
  findNearest,
  findNearestSegment,
  getEndpoints,
  getPointDistance,
  getPortalEnds,
  getSquareAtPoint,
  isSamePoint,
  snapToSegments,
} from "../../static/segment_geometry.js";
import { ARROW_KEY_OFFSETS, formatSquareName } from "../../static/squares.js";
import {
  copyWithLightArea,
  createLightMarker,
  findLightArea,
  formatSquareBounds,
  getSquareBounds,
  listLightAreas,
} from "./light_markers.js";
import { attachToolGestures } from "./pan_zoom.js";
import { copyWithSegmentEdit, listSegments } from "./segments.js";
import { state, updateDraft } from "./store.js";
import { createSegmentPaths } from "./terrain.js";
import { setText } from "./ui_helpers.js";

const PICK_RADIUS_PIXELS = 14;
const MAX_SNAP_RADIUS = 0.4;
const TORCH_RADIUS_SQUARES = 4;

export const getDrawingTool = () => findElement("input[name=tool]:checked").dataset.tool;

export function createDrawingTools(surface) {
  const overlay = findElement("#drawing");
  const [segmentLayer, previewLayer] = ["#segments", "#preview"].map((id) => findElement(id));
  let segments = [];
  let renderedMap, renderedGeometry;
  // The first point of a shape that is drawn by taps or by keys.
  let anchor = null;
  // The points that the eraser has passed through in this drag.
  let eraserPoints = [];
  let keyboardPoint = [0, 0];

  const getSize = () => [state.validation.map.width, state.validation.map.height];
  const clampPoint = (point) => clampPointToMap(point, getSize());
  const getPointSquare = (point) => getSquareAtPoint(point, getSize());
  const getPickRadius = () => (PICK_RADIUS_PIXELS * getSize()[0]) / surface.content.clientWidth;
  const getSnapRadius = () => Math.min(MAX_SNAP_RADIUS, getPickRadius());
  const listWalls = () => segments.filter((segment) => segment.kind === "wall");

  function getEventPoint({ clientX, clientY }) {
    const { x, y, width, height } = surface.content.getBoundingClientRect();
    const fractions = [(clientX - x) / width, (clientY - y) / height];
    return clampPoint(fractions.map((fraction, axis) => fraction * getSize()[axis]));
  }

  const snapPoint = (point, candidates = segments) =>
    snapToSegments(point, candidates, getSnapRadius(), findElement("#snap").checked);

  function buildLineEdit(kind, start, end) {
    return { added: [{ kind, ends: [...snapPoint(start), ...snapPoint(end)] }] };
  }

  function buildRoomEdit(start, end) {
    const [[x1, y1], [x2, y2]] = [snapPoint(start), snapPoint(end)];
    const xs = [x1, x2, x2, x1, x1];
    const ys = [y1, y1, y2, y2, y1];
    const ends = [0, 1, 2, 3].map((side) => [xs[side], ys[side], xs[side + 1], ys[side + 1]]);
    return { added: ends.map((sideEnds) => ({ kind: "wall", ends: sideEnds })) };
  }

  function buildMoveEdit(start, end) {
    const vertex = findNearest(segments.flatMap(getEndpoints), start, 2 * getPickRadius());
    if (!vertex) return {};
    const isAtVertex = (point) => isSamePoint(point, vertex);
    const removed = segments.filter((segment) => getEndpoints(segment).some(isAtVertex));
    const otherSegments = segments.filter((segment) => !removed.includes(segment));
    const destination = snapPoint(end, otherSegments);
    if (isAtVertex(destination)) return {};
    const added = removed.map((segment) => ({
      kind: segment.kind,
      ends: getEndpoints(segment).flatMap((point) => (isAtVertex(point) ? destination : point)),
    }));
    return { removed, added };
  }

  function buildEraseEdit(points) {
    const hits = points.map((point) => findNearestSegment(segments, point, getPickRadius()));
    const removed = [...new Set(hits)].filter(Boolean);
    if (removed.length || points.length > 1) return { removed };
    const area = findLightArea(listLightAreas(state.draft.map), points[0]);
    return area ? { lightArea: { ...area, value: undefined } } : {};
  }

  function buildLightSourceEdit(point) {
    const [field, square] = ["light_sources", getPointSquare(point)];
    const sources = listLightAreas(state.draft.map).filter((area) => area.field === field);
    const existingSource = findLightArea(sources, square);
    if (existingSource) return { lightArea: { ...existingSource, value: undefined } };
    const bounds = getSquareBounds(square, square);
    const value = String(TORCH_RADIUS_SQUARES * state.validation.map.square_size);
    return { lightArea: { field, key: formatSquareBounds(bounds), value, bounds } };
  }

  function buildLightRegionEdit(start, end) {
    const bounds = getSquareBounds(getPointSquare(start), getPointSquare(end));
    const [key, { value }] = [formatSquareBounds(bounds), findElement("[name=level]:checked")];
    return { lightArea: { field: "light_regions", key, value, bounds } };
  }

  // Each tool maps a drag, and optionally a single tap, to an edit. Otherwise two taps are a drag.
  const createPortalTool = (kind) => ({
    buildDragEdit: (start, end) => buildLineEdit(kind, start, end),
    buildTapEdit: (point) => ({
      added: [{ kind, ends: getPortalEnds(point, listWalls(), getSize()) }],
    }),
  });
  const tools = {
    wall: { buildDragEdit: (start, end) => buildLineEdit("wall", start, end) },
    room: { buildDragEdit: buildRoomEdit },
    door: createPortalTool("door"),
    window: createPortalTool("window"),
    move: { buildDragEdit: buildMoveEdit },
    erase: {
      buildDragEdit: () => buildEraseEdit(eraserPoints),
      buildTapEdit: (point) => buildEraseEdit([point]),
    },
    light: { buildDragEdit: () => ({}), buildTapEdit: buildLightSourceEdit },
    darkness: { buildDragEdit: buildLightRegionEdit },
  };
  const getTool = () => tools[getDrawingTool()];

  function showPreview({ added = [], removed = [], lightArea } = {}, point = null) {
    const points = [anchor, point].filter(Boolean);
    const hasSnapping = ["wall", "room", "move"].includes(getDrawingTool());
    previewLayer.replaceChildren(
      ...createSegmentPaths([...removed.map(({ ends }) => ({ ends, kind: "removed" })), ...added]),
      ...(lightArea ? [createLightMarker(lightArea)] : []),
      ...points
        .map((rawPoint) => (hasSnapping ? snapPoint(rawPoint) : rawPoint))
        .map(([x, y]) => createSvgElement("path", { class: "point", d: `M${x} ${y}h0` })),
    );
    if (point) setText("#square", formatSquareName(getPointSquare(point)));
  }

  function previewTap(point) {
    const { buildDragEdit, buildTapEdit } = getTool();
    showPreview(anchor ? buildDragEdit(anchor, point) : buildTapEdit?.(point), point);
  }

  function cancelGesture() {
    [anchor, eraserPoints] = [null, []];
    showPreview();
  }

  function commitEdit(edit) {
    cancelGesture();
    const { map } = state.draft;
    const editedMap = edit.lightArea
      ? copyWithLightArea(map, edit.lightArea)
      : copyWithSegmentEdit(map, edit);
    if (JSON.stringify(editedMap) !== JSON.stringify(map)) {
      updateDraft({ ...state.draft, map: editedMap });
    }
  }

  function applyTap(point) {
    const [{ buildDragEdit, buildTapEdit }, start] = [getTool(), anchor];
    if (buildTapEdit) return commitEdit(buildTapEdit(point));
    const isWall = getDrawingTool() === "wall";
    // A wall continues from each tap, until one is on its last point or on another endpoint.
    const isJoined = isWall && findNearest(segments.flatMap(getEndpoints), snapPoint(point), 0.01);
    const isRepeated = start && isSamePoint(snapPoint(start), snapPoint(point));
    if (start) commitEdit(buildDragEdit(start, point));
    anchor = !start || (isWall && !isJoined && !isRepeated) ? point : null;
    return showPreview();
  }

  // Add points at short intervals, so that a fast drag skips no segment.
  function extendEraserPath(start, end) {
    const [x, y] = eraserPoints.at(-1) ?? start;
    const stepCount = Math.ceil(getPointDistance([x, y], end) / getPickRadius()) || 1;
    for (let step = 0; step <= stepCount; step++) {
      const fraction = step / stepCount;
      eraserPoints.push([x + (end[0] - x) * fraction, y + (end[1] - y) * fraction]);
    }
  }

  attachToolGestures(overlay, surface, {
    onHover: (event) => previewTap(getEventPoint(event)),
    onDrag(...events) {
      const [start, end] = events.map(getEventPoint);
      anchor = null;
      if (getDrawingTool() === "erase") extendEraserPath(start, end);
      showPreview(getTool().buildDragEdit(start, end), end);
    },
    onDrop: (...events) => commitEdit(getTool().buildDragEdit(...events.map(getEventPoint))),
    onTap: (event) => applyTap(getEventPoint(event)),
    onCancel: cancelGesture,
  });
  overlay.addEventListener("pointerleave", () => showPreview());
  overlay.addEventListener("keydown", (event) => {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (offset) {
      keyboardPoint = clampPoint(keyboardPoint.map((value, axis) => value + offset[axis] / 2));
      previewTap(keyboardPoint);
      previewLayer.lastChild.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if ([" ", "Enter"].includes(event.key)) {
      applyTap(keyboardPoint);
    } else if (event.key === "Escape") {
      cancelGesture();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  findElement("#map").addEventListener("change", cancelGesture);

  function syncView() {
    const { map } = state.draft;
    overlay.hidden = !getTool();
    if (map === renderedMap && state.validation.map === renderedGeometry) return;
    // After an undo, the anchor may be the end of a wall that no longer exists.
    if (JSON.stringify(map) !== JSON.stringify(renderedMap)) cancelGesture();
    [renderedMap, renderedGeometry, segments] = [map, state.validation.map, listSegments()];
    const vertexData = segments.flatMap(getEndpoints).map(([x, y]) => `M${x} ${y}h0`);
    segmentLayer.replaceChildren(
      ...listLightAreas(map).map(createLightMarker),
      ...createSegmentPaths(segments),
      createSvgElement("path", { class: "point vertices", d: vertexData.join("") }),
    );
  }
  return { syncView };
}
