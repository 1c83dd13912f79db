// Absorbs the second half of a double tap, which would land on whatever the first half rendered.

import { createElement, findElement } from "./common.js";

const GUARD_DURATION_MS = 600;
const guard = createElement("div", { id: "tap-guard" });
let pressEvent = null;
let lastPointerEvent = null;
let removalTimer;

// Cover the position of the last click or tap. Do nothing if the last input was a key or a drag,
// or if `isTouchOnly` and it came from a mouse.
export function blockTapsAtPointerPosition({ isTouchOnly = false } = {}) {
  if (!lastPointerEvent || (isTouchOnly && lastPointerEvent.pointerType === "mouse")) return;
  guard.style.left = `${lastPointerEvent.clientX}px`;
  guard.style.top = `${lastPointerEvent.clientY}px`;
  // Everything outside an open modal dialog is inert.
  (findElement("dialog[open]") ?? document.body).append(guard);
  clearTimeout(removalTimer);
  removalTimer = setTimeout(() => guard.remove(), GUARD_DURATION_MS);
}

function recordInput(event) {
  if (event.type === "pointerdown") pressEvent = event;
  const isTap =
    event.type === "pointerup" &&
    Math.hypot(event.clientX - pressEvent?.clientX, event.clientY - pressEvent?.clientY) < 20;
  lastPointerEvent = isTap ? event : null;
}

for (const eventType of ["pointerdown", "pointerup", "keydown"]) {
  addEventListener(eventType, recordInput, { capture: true });
}
addEventListener("click", ({ target }) => {
  if (target.closest("button:not([data-zoom])")) blockTapsAtPointerPosition({ isTouchOnly: true });
});
