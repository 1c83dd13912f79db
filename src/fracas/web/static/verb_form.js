// Reads the fields of a verb's form as JSON arguments, and shows an error beside its field.

import { createElement, delegateEvent, findElement, findElements } from "./common.js";

const MAX_NARROW_MESSAGE_LENGTH = 70;

const readJson = (element) => (element?.dataset.json ? JSON.parse(element.dataset.json) : null);
const readText = (field) => findElement("input", field).value.trim();

function readDatalistValue(field) {
  const text = readText(field).toLowerCase();
  return readJson(
    findElements("option", field).find((option) => option.value.toLowerCase() === text),
  );
}

// Text that is not an integer is sent as it is, and the server says what is wrong with it.
const readNumber = (field) =>
  /^[+-]?\d{1,15}$/.test(readText(field)) ? Number(readText(field)) : readText(field);

// Split "dex save 3" or "resist: fire cold" into a name and a value.
function splitPair(text) {
  const [, name = text, value = ""] =
    text.match(/^(.*?)\s*[:=]\s*(.*)$/) ?? text.match(/^(.*)\s+(\S+)$/) ?? [];
  return [name, value];
}

const READERS_BY_CONTROL = {
  constant: () => true,
  flag: (field) => findElement("input", field).checked,
  text: (field) => readDatalistValue(field) ?? readText(field),
  custom: (field) => readText(field) && (readDatalistValue(field) ?? { custom: readText(field) }),
  integer: readNumber,
  amount: readNumber,
  words: (field) => readText(field).match(/[^\s,]+/g),
  pairs: (field) =>
    readText(field) &&
    Object.fromEntries(
      (readText(field).match(/[^\s,][^,]*/g) ?? []).map((text) => splitPair(text.trim())),
    ),
  select: (field) => readJson(findElement("select", field).selectedOptions[0]),
  checkboxes: (field) => {
    const custom = findElement("[data-custom]", field)?.value.trim();
    const values = findElements(":checked", field).flatMap(readJson);
    return custom ? [...values, { custom }] : values;
  },
  result: (field) => readArguments(findElement("[data-part]", field)),
  action: (field) => {
    const verb = findElement("select", field).value;
    return verb && { verb, arguments: readArguments(findElement("[data-part]", field)) };
  },
};

const isNonEmptyValue = (value) => value !== null && value !== false && value.length !== 0;

// Return the values of the fields that are children of `container`, by argument name.
export function readArguments(container) {
  const entries = findElements(":scope > [data-field]", container).map((field) => [
    field.dataset.field.split(".").at(-1),
    READERS_BY_CONTROL[field.dataset.control](field),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => isNonEmptyValue(value)));
}

export function clearFormErrors(form) {
  for (const notice of findElements("[role=alert]", form)) {
    notice.parentElement.style.gridColumn = "";
    notice.remove();
  }
  for (const input of findElements("[aria-invalid]", form)) input.removeAttribute("aria-invalid");
}

// Show `message` in the field `path`, or above the buttons if the form has no such field.
export function showFormError(form, path, message) {
  const notice = createElement("p", { class: "notice bad lines", role: "alert" }, message);
  const field = findElements("[data-field]:not(input)", form).find(
    ({ dataset }) => dataset.field === path,
  );
  if (field) {
    field.append(notice);
    if (message.length > MAX_NARROW_MESSAGE_LENGTH) field.style.gridColumn = "1 / -1";
    const input = findElement("input, select", field);
    input?.setAttribute("aria-invalid", "true");
    input?.focus();
  } else {
    form.lastElementChild.before(notice);
  }
  notice.scrollIntoView({ block: "nearest" });
}

// A nested action has the fields of the verb that is picked.
delegateEvent("change", "[data-control=action] > label > select", (select) => {
  const field = select.closest("[data-field]");
  const template = findElements("template", field).find(
    ({ dataset }) => dataset.verb === select.value,
  );
  findElement("[data-part]", field).replaceChildren(template?.content.cloneNode(true) ?? "");
});
