// The builder's store: the immutable draft, its undo history, and its server-side validation.

import { findElement, requestApi } from "../../static/common.js";

const TYPING_DEBOUNCE_MS = 220;
const MAX_UNDO_COUNT = 300;

export const pageConfig = JSON.parse(findElement("#setting").textContent);
export const { forms } = pageConfig.game;
// `validation` describes `validatedDraft`, which is `draft` unless a validation is pending.
export const state = {
  draft: pageConfig.draft,
  validation: pageConfig.checked,
  validatedDraft: pageConfig.draft,
};

const listeners = [];
const [undoStack, redoStack] = [[], []];
let changeCount = 0;
let lastEditedInput, validationTimer, abortController;

export const subscribeToDraft = (listener) => listeners.push(listener);
export const notifySubscribers = () => {
  for (const listener of listeners) listener();
};
export const isDraftValidated = () => state.validatedDraft === state.draft;
export const getChangeCount = () => changeCount;
export const canUndo = () => undoStack.length > 0;
export const canRedo = () => redoStack.length > 0;

export async function validateDraft() {
  clearTimeout(validationTimer);
  abortController?.abort();
  abortController = new AbortController();
  const sentDraft = state.draft;
  const validation = await requestApi(
    "POST",
    `/api/check/${pageConfig.shelf}`,
    { draft: sentDraft },
    abortController,
  );
  const isUnchanged =
    isDraftValidated() && JSON.stringify(validation) === JSON.stringify(state.validation);
  if (sentDraft !== state.draft || isUnchanged) return;
  Object.assign(state, {
    validation,
    draft: validation.draft ?? sentDraft,
    validatedDraft: validation.draft ?? sentDraft,
  });
  notifySubscribers();
}

// Replace the draft. `rows` patches the last validation's rows if sheets have moved or changed.
export function updateDraft(draft, rows) {
  const editedInput = document.activeElement.matches("input:not([type]), textarea")
    ? document.activeElement
    : null;
  if (!editedInput || editedInput !== lastEditedInput) undoStack.push({ ...state });
  undoStack.splice(0, undoStack.length - MAX_UNDO_COUNT);
  [lastEditedInput, redoStack.length, state.draft] = [editedInput, 0, draft];
  changeCount++;
  if (rows) {
    state.validation = {
      ...state.validation,
      mistakes: [],
      rows: { ...state.validation.rows, ...rows },
    };
  }
  // An Undo toast refers to the previous change, so remove it.
  findElement("#toasts .toast:has(button)")?.remove();
  clearTimeout(validationTimer);
  validationTimer = setTimeout(validateDraft, editedInput ? TYPING_DEBOUNCE_MS : 0);
  notifySubscribers();
}

function restoreSnapshot(sourceStack, targetStack) {
  if (!sourceStack.length) return;
  targetStack.push({ ...state });
  Object.assign(state, sourceStack.pop());
  lastEditedInput = null;
  changeCount++;
  notifySubscribers();
  // A referenced file may have changed since the snapshot was validated.
  validateDraft();
}

export const undoChange = () => restoreSnapshot(undoStack, redoStack);
export const redoChange = () => restoreSnapshot(redoStack, undoStack);

// A binding is a { get, set } accessor for one value in the draft. Setting undefined deletes it.
export const draftBinding = { get: () => state.draft, set: (draft) => updateDraft(draft ?? {}) };

export const isRecord = (value) =>
  value !== null && typeof value === "object" && !Array.isArray(value);
export const getRecord = (binding) => (isRecord(binding.get()) ? binding.get() : {});
export const getList = (binding) => [binding.get() ?? []].flat();

export function copyWithField(fields, key, value) {
  const copy = { ...fields, [key]: value };
  if (value === undefined) delete copy[key];
  return copy;
}

export const copyWithoutFields = (fields, keys) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));

export const bindField = (parent, key) => ({
  get: () => getRecord(parent)[key],
  set: (value) => parent.set(copyWithField(getRecord(parent), key, value)),
});

// Wrap `binding` so that an empty object or array deletes the field, as for `options`.
export const createOmitEmptyBinding = (binding) => ({
  get: binding.get,
  set: (value) => binding.set(value && Object.keys(value).length ? value : undefined),
});
