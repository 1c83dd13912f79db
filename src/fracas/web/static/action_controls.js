// Sends the action that a control names in its `data-action` attribute, as JSON.
//
// A button's action is complete. A form's named fields add arguments to the action of its submit
// button. A control with `data-aimed` uses the selected ability, and so takes the real dice.

import {
  capitalizeFirstLetter,
  createElement,
  delegateEvent,
  findElement,
  findElements,
} from "./common.js";
import { updateSelection } from "./connection.js";
import { trySendAction } from "./requests.js";

export const readAction = (control) => JSON.parse(control.dataset.action);
export const copyWithArguments = (action, addedArguments) => ({
  ...action,
  arguments: { ...action.arguments, ...addedArguments },
});

function readArguments(form) {
  const formArguments = {};
  for (const [name, value] of new FormData(form)) {
    if (name === "targets") formArguments.targets = [...(formArguments.targets ?? []), value];
    else if (value.trim()) formArguments[name] = value.trim();
  }
  return formArguments;
}

function clearFieldErrors() {
  for (const message of findElements("main .field-error")) message.remove();
  for (const field of findElements("main [aria-invalid]")) field.removeAttribute("aria-invalid");
}

// Show `message` below the line of `field`, and return whether there is such a field.
export function showFieldError(field, message) {
  const line = field?.closest?.(".line, .row");
  if (!line) return false;
  clearFieldErrors();
  line.after(
    createElement(
      "p",
      { class: "notice bad field-error", role: "alert" },
      capitalizeFirstLetter(message),
    ),
  );
  field.ariaInvalid = true;
  field.focus();
  return true;
}

export function clearAimInputs() {
  for (const input of findElements(".picked input")) {
    if (input.type === "checkbox") input.checked = false;
    else input.value = "";
  }
}

// Send `action`. `form` holds the fields that it was read from, and is reset if it is accepted.
export function performAction(action, { isAimed = false, form } = {}) {
  const diceInput = isAimed ? findElement("#rolled") : null;
  const rolled = diceInput?.value.trim();
  clearFieldErrors();
  return trySendAction(rolled ? { ...action, rolled } : action, {
    onSuccess() {
      form?.reset();
      if (!isAimed) return;
      clearAimInputs();
      updateSelection({ action: "", edge: "", ignores_reach: false });
    },
    showError({ field, message }) {
      const input =
        field === "rolled" ? (diceInput ?? form?.elements.value) : form?.elements.namedItem(field);
      return showFieldError(input, message);
    },
  });
}

delegateEvent("click", "button[data-action]", (button, event) => {
  // The second click of a double click would act on whatever the first one rendered.
  if (button.form || event.detail > 1) return;
  return performAction(readAction(button), { isAimed: "aimed" in button.dataset });
});
delegateEvent("submit", "main form:has(button[data-action])", (form, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const action = copyWithArguments(readAction(event.submitter), readArguments(form));
  return performAction(action, { isAimed: "aimed" in event.submitter.dataset, form });
});
delegateEvent("input", "main [aria-invalid]", clearFieldErrors);
document.addEventListener("stepadded", clearFieldErrors);
