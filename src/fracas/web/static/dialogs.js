// Server-rendered dialogs for verbs, and the submission of a verb's form as an action.

import {
  capitalizeFirstLetter,
  delegateEvent,
  findElement,
  findElements,
  requestApi,
} from "./common.js";
import { FIGHT_PAGE_URL, stepToken } from "./connection.js";
import { isRequestPending, sendAction } from "./requests.js";
import { blockTapsAtPointerPosition } from "./tap_guard.js";
import { clearFormErrors, readArguments, showFormError } from "./verb_form.js";

const dialog = findElement("#dialog");
let stepTokenAtOpen;
let menuTargetNames = "";

const getCheckedIds = () => findElements(".tick:checked").map((checkbox) => checkbox.value);

export async function openDialog(path, query = {}) {
  stepTokenAtOpen = stepToken;
  dialog.innerHTML = await requestApi(
    "GET",
    `${FIGHT_PAGE_URL}/${path}?${new URLSearchParams(query)}`,
  );
  dialog.style.cssText = dialog.firstElementChild.style.cssText;
  if (!dialog.open) dialog.showModal();
  blockTapsAtPointerPosition({ isTouchOnly: true });
  const fieldSelector = ":is(input:not([type=hidden], [type=checkbox]), select)";
  (
    findElement(`${fieldSelector}:invalid`, dialog) ?? findElement(".primary, .action", dialog)
  )?.focus();
}

async function submitVerbForm(form, forced) {
  if (isRequestPending()) return;
  const action = {
    ...JSON.parse(form.dataset.verbForm),
    arguments: readArguments(findElement("[data-part]", form)),
    forced,
  };
  clearFormErrors(form);
  try {
    await sendAction(action, stepTokenAtOpen);
    dialog.close();
  } catch (error) {
    if (error.status === 409) stepTokenAtOpen = "";
    showFormError(form, error.field, capitalizeFirstLetter(error.message));
    findElement("[data-force]", form).hidden = !error.canForce;
  }
}

delegateEvent("click", "[data-verbs]", ({ dataset }) => {
  menuTargetNames = dataset.names ?? "";
  return openDialog("verbs", { actor: dataset.verbs });
});
delegateEvent("click", "[data-form]", (button) => {
  const { form: verb, as: actor = "", names, arguments: presets = "{}" } = button.dataset;
  const defaultNames =
    (dialog.contains(button) && menuTargetNames) ||
    actor ||
    getCheckedIds().slice(0, 200).join("\n");
  return openDialog("form", { verb, actor, names: names ?? defaultNames, arguments: presets });
});
delegateEvent("submit", "form[data-verb-form]", (form, event) => {
  event.preventDefault();
  return submitVerbForm(form, false);
});
delegateEvent("click", "[data-force]", ({ form }) => submitVerbForm(form, true));
// A waiver applies only to the values that were refused.
delegateEvent("input", "form[data-verb-form]", (form) => {
  findElement("[data-force]", form).hidden = true;
});
