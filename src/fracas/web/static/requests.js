// Requests that change the fight. Each success dispatches "stepadded" on the document, with the
// action as its detail, or null for a typed command.

import { findElement, requestApi, showToast } from "./common.js";
import {
  connectSocket,
  FIGHT_API_URL,
  getConnectionSignal,
  isGm,
  stepToken,
} from "./connection.js";
import { blockTapsAtPointerPosition } from "./tap_guard.js";

const MAX_ATTEMPT_COUNT = 4;
const sleepMilliseconds = (milliseconds) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

export const isRequestPending = () => document.body.hasAttribute("aria-busy");

// Retry after a network failure with the same request id, which the server applies only once.
async function postWithRetry(path, body) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  document.body.setAttribute("aria-busy", "true");
  try {
    for (let attempt = 1; ; attempt++) {
      try {
        const options = { signal: getConnectionSignal() };
        return await requestApi("POST", `${FIGHT_API_URL}/${path}`, { id, ...body }, options);
      } catch (error) {
        if (error.status === 409) connectSocket();
        if (error.status !== 0 || attempt === MAX_ATTEMPT_COUNT) throw error;
        await sleepMilliseconds(600 * attempt);
      }
    }
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

async function postStepRequest(path, body) {
  const outcome = await postWithRetry(path, body);
  findElement("#toasts").replaceChildren();
  blockTapsAtPointerPosition();
  document.dispatchEvent(new CustomEvent("stepadded", { detail: body.action ?? null }));
  return outcome;
}

// Throw a RequestError if `action` is refused. `seen` is the token of the step that it is meant for.
export const sendAction = (action, seen = stepToken) =>
  postStepRequest("actions", { action, seen });

export const sendSuggestion = (body) => postStepRequest("suggestions", body);

// Call `send`, then `handlers.onSuccess`. Show a refusal in a toast, from which the GM may force the
// request, unless `handlers.showError` shows it and returns true.
async function trySendRequest(send, handlers = {}, isForced = false, seen = stepToken) {
  if (isRequestPending()) return;
  try {
    await send(isForced, seen);
  } catch (error) {
    const action = isGm &&
      error.canForce &&
      !isForced && {
        label: "Do it anyway",
        onClick: () => trySendRequest(send, handlers, true, seen),
      };
    if (action || !handlers.showError?.(error)) showToast(error.message, { isError: true, action });
    return;
  }
  handlers.onSuccess?.();
}

export const trySendAction = (action, handlers) =>
  trySendRequest(
    (forced, seen) => sendAction(forced ? { ...action, forced } : action, seen),
    handlers,
  );

export const trySendCommand = (command, handlers) =>
  trySendRequest(
    (forced, seen) => postStepRequest("commands", { command, forced, seen }),
    handlers,
  );

export async function sendHistoryRequest(direction) {
  if (isRequestPending()) return;
  showToast((await postWithRetry(direction, { seen: stepToken })).events[0]?.text ?? "Done");
}
