// Geometry for drawing thin walls, doors and windows: { kind, ends: [x1, y1, x2, y2] } in squares.

const roundCoordinate = (coordinate) => Math.round(coordinate * 1000) / 1000;
export const formatPoint = (point) => point.map(roundCoordinate).join(",");
export const getEndpoints = ({ ends }) => [ends.slice(0, 2), ends.slice(2)];
export const isSamePoint = (first, second) => formatPoint(first) === formatPoint(second);

export const getPointDistance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);

// Return the point of `segment` that is nearest to `point`.
export function projectOntoSegment([x, y], { ends: [x1, y1, x2, y2] }) {
  const [deltaX, deltaY] = [x2 - x1, y2 - y1];
  const ratio = ((x - x1) * deltaX + (y - y1) * deltaY) / (deltaX ** 2 + deltaY ** 2 || 1);
  const fraction = Math.max(0, Math.min(1, ratio));
  return [x1 + deltaX * fraction, y1 + deltaY * fraction];
}

// Return the last of the `candidates` nearest to `point`, if that is within `radius`.
export function findNearest(candidates, point, radius, getPoint = (candidate) => candidate) {
  let [nearest, nearestDistance] = [undefined, radius];
  for (const candidate of candidates) {
    const distance = getPointDistance(point, getPoint(candidate));
    if (distance <= nearestDistance + 1e-6) [nearest, nearestDistance] = [candidate, distance];
  }
  return nearest;
}

export const findNearestSegment = (segments, point, radius) =>
  findNearest(segments, point, radius, (segment) => projectOntoSegment(point, segment));

// Snap to an endpoint, then to a segment that is off the grid, and then to the grid.
export function snapToSegments(point, segments, radius, snapsToGrid) {
  const endpoint = findNearest(segments.flatMap(getEndpoints), point, radius);
  if (endpoint) return endpoint;
  const corner = snapsToGrid && point.map(Math.round);
  const segment = findNearestSegment(segments, point, radius);
  if (!segment) return corner || point;
  const isCornerOnSegment = corner && isSamePoint(corner, projectOntoSegment(corner, segment));
  return isCornerOnSegment ? corner : projectOntoSegment(point, segment);
}

export const clampPointToMap = (point, mapSize) =>
  point.map((coordinate, axis) => Math.max(0, Math.min(mapSize[axis], coordinate)));
export const getSquareAtPoint = (point, mapSize) =>
  point.map((coordinate, axis) => Math.min(mapSize[axis] - 1, Math.floor(coordinate)));

// Return the ends of a door at `point`: along a wall that is off the grid, or on a square's edge.
export function getPortalEnds(point, walls, mapSize) {
  const wall = findNearestSegment(walls, point, 0.5);
  const [x1, y1, x2, y2] = wall?.ends ?? [];
  const isOnGrid = (x1 === x2 && Number.isInteger(x1)) || (y1 === y2 && Number.isInteger(y1));
  if (wall && !isOnGrid) {
    const [[x, y], length] = [projectOntoSegment(point, wall), Math.hypot(x2 - x1, y2 - y1)];
    const [deltaX, deltaY] = [(x2 - x1) / length / 2, (y2 - y1) / length / 2];
    return [-1, 1].flatMap((sign) =>
      clampPointToMap([x + sign * deltaX, y + sign * deltaY], mapSize),
    );
  }
  const [[x, y], [column, row]] = [point.map(Math.round), getSquareAtPoint(point, mapSize)];
  const isVertical = wall ? x1 === x2 : Math.abs(point[0] - x) < Math.abs(point[1] - y);
  return isVertical ? [x, row, x, row + 1] : [column, y, column + 1, y];
}
