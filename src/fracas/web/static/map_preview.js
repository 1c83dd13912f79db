// Map overlays that preview a move or an action. The server computes the previews.

import { SQUARE_SIZE } from "./viewport.js";
import { capitalizeFirstLetter, findElement, findElements, requestApi } from "./common.js";
import { FIGHT_API_URL } from "./connection.js";
import { formatSquareName, parseSquareName } from "./squares.js";

const statusBar = findElement("#aiming");
let defaultStatus = "";
let latestRequest = null;
let isFetching = false;
let reachOwner;

export const findToken = (id) => findElements(".token").find((token) => token.dataset.id === id);
// The open question that a square answers, if any.
export const findSquarePrompt = () => findElement(".prompt[data-squares]");
export const listPromptSquares = () => findSquarePrompt()?.dataset.squares.split(" ") ?? [];
const findTokenByName = (name) =>
  findElements(".token").find((token) => token.dataset.name === name);
export const getTokenSquare = (token) => [Number(token.dataset.x), Number(token.dataset.y)];
const buildOutlinePath = (squares, size = 1) =>
  squares
    .map(
      ([x, y]) =>
        `M${x * SQUARE_SIZE} ${y * SQUARE_SIZE}h${size * SQUARE_SIZE}v${size * SQUARE_SIZE}h${-size * SQUARE_SIZE}z`,
    )
    .join("");

function addMarker(className, pathData) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("class", className);
  path.setAttribute("d", pathData);
  findElement("#marks").append(path);
}

const outlineToken = (className, token) =>
  token &&
  addMarker(className, buildOutlinePath([getTokenSquare(token)], Number(token.dataset.size)));

// `confirmation` is an optional { label, action, isAimed } for a button that sends the action.
export function showMapStatus(message, { isError = false, confirmation } = {}) {
  const text = message || defaultStatus;
  statusBar.hidden = !text;
  statusBar.className = isError ? "bad" : "";
  findElement("span", statusBar).textContent = capitalizeFirstLetter(text);
  const button = findElement("#confirm");
  Object.assign(button, { hidden: !confirmation, textContent: confirmation?.label ?? "" });
  button.dataset.action = JSON.stringify(confirmation?.action ?? null);
  button.toggleAttribute("data-aimed", Boolean(confirmation?.isAimed));
}

// Show `text` whenever there is no other status.
export function setDefaultMapStatus(text) {
  defaultStatus = text;
  showMapStatus("");
}

export function clearMarkers() {
  latestRequest = null;
  findElement("#marks").replaceChildren();
  findElement("#area").removeAttribute("d");
  for (const button of findElements("button.target")) {
    outlineToken("in-reach", findToken(button.dataset.id));
  }
}

export function highlightSquare(square, size = 1) {
  clearMarkers();
  addMarker("cursor", buildOutlinePath([square], size));
}

export async function showReachableSquares(token) {
  reachOwner = token;
  const name = token?.dataset.name;
  const squares = name
    ? await requestApi("GET", `${FIGHT_API_URL}/reach?${new URLSearchParams({ name })}`)
    : listPromptSquares().map(parseSquareName);
  if (reachOwner === token) findElement("#reach").setAttribute("d", buildOutlinePath(squares));
}

// Keep at most one request in flight. When it completes, request the latest `action`, if newer.
export async function previewAction(action, { square, size = 1, confirmation } = {}) {
  const request = { action, square, size, confirmation };
  latestRequest = request;
  if (isFetching) return;
  isFetching = true;
  try {
    const preview = await requestApi(
      "GET",
      `${FIGHT_API_URL}/preview?${new URLSearchParams({ action: JSON.stringify(action) })}`,
    );
    if (latestRequest === request) renderPreview(preview, request);
    await new Promise((resolve) => setTimeout(resolve, 50));
  } finally {
    isFetching = false;
  }
  if (latestRequest && latestRequest !== request) {
    await previewAction(latestRequest.action, latestRequest);
  }
}

function renderPreview(preview, { square, size, confirmation }) {
  square ? highlightSquare(square, size) : clearMarkers();
  findElement("#area").setAttribute("d", buildOutlinePath(preview.area));
  const pathPoints = preview.path.map((pathSquare) =>
    pathSquare.map((coordinate) => (coordinate + size / 2) * SQUARE_SIZE).join(" "),
  );
  if (pathPoints.length) {
    addMarker(preview.problem ? "way barred" : "way", `M${pathPoints.join("L")}`);
  }
  for (const name of [...preview.provokes, ...preview.caught]) {
    outlineToken("caught", findTokenByName(name));
  }
  const budgetLabels = Object.entries(preview.leaves).map(
    ([resource, remaining]) => `${resource.replaceAll("_", " ")} left: ${remaining}`,
  );
  const parts = [square && formatSquareName(square), preview.cost, ...budgetLabels];
  if (preview.provokes.length) parts.push(`provokes ${preview.provokes.join(", ")}`);
  if (preview.area.length > 1) parts.push(`catches ${preview.caught.join(", ") || "nobody"}`);
  showMapStatus(preview.problem || parts.filter(Boolean).join(" · "), {
    isError: preview.problem || preview.provokes.length,
    confirmation,
  });
}
