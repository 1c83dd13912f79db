// Validation errors: shown beside their fields, and listed with the fields that the odds require.

import {
  capitalizeFirstLetter,
  createElement,
  findElement,
  findElements,
} from "../../static/common.js";
import { formatValue, generateId } from "./controls.js";
import { createIcon, formatCount, setText } from "./ui_helpers.js";
import { getFormName, getResolvedSheet, getSheets, getValidationRow } from "./roster.js";
import { forms, isDraftValidated, state } from "./store.js";

const findControl = (form, key) =>
  forms[form]?.flatMap(({ controls }) => controls).find((control) => control.key === key);

// A sheet-level `message` quotes fields by their YAML keys. Replace those with the form's labels.
function formatErrorMessage({ path, message }) {
  if (typeof path.at(-1) !== "number") return message;
  const form = path
    .slice(2)
    .reduce(
      (parentForm, segment) => findControl(parentForm, segment)?.form ?? parentForm,
      getFormName(path[0]),
    );
  return message.replace(/'(\w+)(: \w+)?'/g, (quoted, key, value = "") =>
    findControl(form, key) ? `“${findControl(form, key).label}${value}”` : quoted,
  );
}

// Format a field path, such as "Goblin › Spear › Damage".
function formatBreadcrumb([listKey, index, ...fieldPath]) {
  if (typeof index !== "number" || !["heroes", "monsters"].includes(listKey)) {
    return listKey ? capitalizeFirstLetter(String(listKey)) : "";
  }
  let [form, value] = [getFormName(listKey), getResolvedSheet(listKey, index)];
  const names = [formatValue(value.name ?? value.use)];
  fieldPath.forEach((segment, depth) => {
    value = value?.[segment];
    const control = typeof segment === "string" && findControl(form, segment);
    if (control) form = control.form;
    if (typeof segment === "number") names.push(formatValue(value?.name));
    else if (control && typeof fieldPath[depth + 1] !== "number") names.push(control.label);
  });
  return names.filter(Boolean).join(" › ");
}

function listMissingFields(listKey, index) {
  const { lacks: missingKeys } = getValidationRow(listKey, index);
  const labels = missingKeys.map((key) => findControl(getFormName(listKey), key)?.label ?? key);
  return missingKeys.length
    ? [
        {
          path: [listKey, index, missingKeys[0]],
          heading: formatBreadcrumb([listKey, index]),
          message: labels.join(", "),
        },
      ]
    : [];
}

export function createErrorList(findField) {
  const [panel, listElement] = [findElement("#todo"), findElement("#todo ul")];
  let renderedValidation;

  function renderInlineErrors() {
    for (const staleNode of findElements(".mistake")) staleNode.remove();
    for (const staleNode of findElements("[aria-invalid], .faulty")) {
      staleNode.removeAttribute("aria-invalid");
      staleNode.classList.remove("faulty");
    }
    for (const { path, message } of state.validation.mistakes.filter(({ path }) => path.length)) {
      const { node, input, collapsedToggle, unknownFieldBinding } = findField(path, false);
      const prefix = collapsedToggle ? `${formatBreadcrumb(path)}: ` : "";
      const errorNode = createElement(
        "p",
        { class: "mistake", id: generateId() },
        createIcon("warning"),
        createElement(
          "span",
          {},
          capitalizeFirstLetter(prefix + formatErrorMessage({ path, message })),
        ),
      );
      if (unknownFieldBinding) {
        errorNode.append(
          createElement(
            "button",
            { class: "small", onclick: () => unknownFieldBinding.set(undefined) },
            "Remove it",
          ),
        );
      }
      collapsedToggle?.classList.add("faulty");
      input?.setAttribute("aria-invalid", "true");
      input?.setAttribute(
        "aria-describedby",
        `${errorNode.id} ${input.getAttribute("aria-describedby")?.split(" ").at(-1) ?? ""}`,
      );
      node.append(errorNode);
    }
  }

  function focusField(path) {
    const { node, input } = findField(path, true);
    renderInlineErrors();
    node.scrollIntoView({ block: "center" });
    (input ?? findElement("input, button", node))?.focus({ preventScroll: true });
  }

  function createErrorRow({ path, message, heading = formatBreadcrumb(path) }) {
    const contentNodes = [
      createElement("b", {}, heading),
      createElement(
        "span",
        { class: "lines" },
        capitalizeFirstLetter(formatErrorMessage({ path, message })),
      ),
    ];
    return createElement(
      "li",
      {},
      path.length
        ? createElement(
            "button",
            { class: "quiet", onclick: () => focusField(path) },
            ...contentNodes,
          )
        : contentNodes[1],
    );
  }

  document.addEventListener("expanded", () => setTimeout(renderInlineErrors));
  return {
    focusFirstError: () => (findElement("button", listElement) ?? panel).focus(),
    syncView() {
      if (!isDraftValidated() || renderedValidation === state.validation) return;
      renderedValidation = state.validation;
      const missingFields = ["heroes", "monsters"].flatMap((key) =>
        getSheets(key).flatMap((_, index) => listMissingFields(key, index)),
      );
      const errors = state.validation.mistakes;
      renderInlineErrors();
      listElement.replaceChildren(
        ...(errors.length ? errors : missingFields).slice(0, 20).map(createErrorRow),
      );
      setText(
        findElement("h2", panel),
        errors.length ? `${formatCount(errors.length, "mistake")} to fix` : "For the odds, fill in",
      );
      panel.classList.toggle("wrong", errors.length > 0);
      panel.hidden = !listElement.children.length;
    },
  };
}
