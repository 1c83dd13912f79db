// The map's thin walls, doors and windows as segments: { kind, ends: [x1, y1, x2, y2] } in squares.

import { formatPoint, getEndpoints } from "../../static/segment_geometry.js";
import { parseSquareName } from "../../static/squares.js";
import { copyWithField, state } from "./store.js";

const FIELD_BY_KIND = {
  wall: "walls",
  door: "doors",
  "open door": "open_doors",
  window: "windows",
};

const getSegmentKey = (segment) => getEndpoints(segment).map(formatPoint).sort().join(" ");
const listPolylines = (map, field) => [map[field] ?? []].flat().map(String);

function parsePolyline(text) {
  const points = text
    .toUpperCase()
    .replaceAll(", ", ",")
    .split(/\s+/)
    .filter(Boolean)
    .map((word) =>
      /^[A-Z]+\d+$/.test(word) ? parseSquareName(word) : word.split(",").map(Number),
    );
  return points.slice(1).map((point, index) => ({ ends: [...points[index], ...point] }));
}

// Return `polylines` with `segments` added. One that starts where the last ends extends it.
function appendSegments(polylines, segments) {
  const extended = [...polylines];
  for (const segment of segments) {
    const [start, end] = getEndpoints(segment).map(formatPoint);
    if (start === end) continue;
    extended.push(`${extended.at(-1)?.endsWith(` ${start}`) ? extended.pop() : start} ${end}`);
  }
  return extended;
}

const copyWithPolylines = (map, field, polylines) =>
  copyWithField(map, field, polylines.length ? polylines : undefined);

// A segment of the map's file has `isFromFile`.
export function listSegments() {
  const { map } = state.draft;
  const erasedKeys = new Set(
    listPolylines(map, "erased").flatMap(parsePolyline).map(getSegmentKey),
  );
  const fileSegments = state.validation.map.file_segments
    .filter((segment) => !erasedKeys.size || !erasedKeys.has(getSegmentKey(segment)))
    .map((segment) => ({ ...segment, isFromFile: true }));
  const drawnSegments = Object.entries(FIELD_BY_KIND).flatMap(([kind, field]) =>
    listPolylines(map, field)
      .flatMap(parsePolyline)
      .map((segment) => ({ ...segment, kind })),
  );
  return [...fileSegments, ...drawnSegments];
}

// Return `map` without `removed` and with `added`. Other polylines keep their text.
export function copyWithSegmentEdit(map, { removed = [], added = [] }) {
  const erased = removed.filter((segment) => segment.isFromFile);
  let edited = copyWithPolylines(
    map,
    "erased",
    appendSegments(listPolylines(map, "erased"), erased),
  );
  for (const [kind, field] of Object.entries(FIELD_BY_KIND)) {
    const newSegments = added.filter((segment) => segment.kind === kind);
    // A door or window replaces another in the same position, and a wall is never doubled.
    const isReplacing = (segment) => (segment.kind === "wall") === (kind === "wall");
    const removedKeys = new Set(
      [
        ...removed.filter((segment) => segment.kind === kind && !segment.isFromFile),
        ...added.filter(isReplacing),
      ].map(getSegmentKey),
    );
    if (!removedKeys.size) continue;
    const polylines = listPolylines(map, field).flatMap((text) => {
      const segments = parsePolyline(text);
      const remaining = segments.filter((segment) => !removedKeys.has(getSegmentKey(segment)));
      return remaining.length === segments.length ? [text] : appendSegments([], remaining);
    });
    edited = copyWithPolylines(edited, field, appendSegments(polylines, newSegments));
  }
  return edited;
}

export function copyWithTransformedSegments(map, transformPoint) {
  let edited = map;
  for (const field of Object.values(FIELD_BY_KIND)) {
    const segments = listPolylines(map, field)
      .flatMap(parsePolyline)
      .map((segment) => ({ ends: getEndpoints(segment).flatMap(transformPoint) }));
    edited = copyWithPolylines(edited, field, appendSegments([], segments));
  }
  return edited;
}
