// A control factory for each field kind of the form schema. Each returns a component: its `node`,
// `syncView()` to display the draft, and optionally `findField(path)` to locate a nested component.

import { capitalizeFirstLetter, createElement, findElement } from "../../static/common.js";
import { attachFormulaHelper } from "./formula_helper.js";
import { createIcon, createIconButton, openMenuOnSelectionKeys } from "./ui_helpers.js";
import { getList, getRecord, isRecord, createOmitEmptyBinding } from "./store.js";

let idCounter = 0;
export const generateId = () => `part-${++idCounter}`;

export function formatValue(value) {
  if (Array.isArray(value)) return value.map(formatValue).join(", ");
  return isRecord(value)
    ? Object.entries(value)
        .map(([key, fieldValue]) => `${key} ${formatValue(fieldValue)}`)
        .join(", ")
    : String(value ?? "");
}

export const parseBoolean = (value) => /^(true|yes|y|on)$/i.test(formatValue(value).trim());

const datalistIds = new Map();
function getDatalistId(choices) {
  if (!choices.length) return null;
  const key = choices.join("\n");
  if (!datalistIds.has(key)) {
    datalistIds.set(key, generateId());
    document.body.append(
      createElement(
        "datalist",
        { id: datalistIds.get(key) },
        ...choices.map((value) => createElement("option", { value })),
      ),
    );
  }
  return datalistIds.get(key);
}

const createTextInput = (choices, attributes) =>
  createElement("input", {
    list: getDatalistId(choices),
    autocomplete: "off",
    spellcheck: "false",
    ...attributes,
  });

function createLabelledField({ kind, key, label, help }, input, body = input) {
  input.id = generateId();
  const hint = help && createElement("small", { id: generateId() }, help);
  if (hint) input.setAttribute("aria-describedby", hint.id);
  return createElement(
    "div",
    { class: `control is-${kind}`, "data-key": key },
    createElement("label", { for: input.id }, label),
    body,
    hint,
  );
}

export function createFieldset({ kind, key, label, help }, ...children) {
  return createElement(
    "fieldset",
    { class: `control is-${kind}`, "data-key": key },
    createElement("legend", {}, label, help && createElement("small", {}, ` ${help}`)),
    ...children,
  );
}

export function bindInput(input, binding) {
  const syncView = () => {
    if (input !== document.activeElement && input.value !== formatValue(binding.get())) {
      input.value = formatValue(binding.get());
    }
  };
  input.addEventListener("input", () => binding.set(input.value.trim() ? input.value : undefined));
  input.addEventListener("blur", () => setTimeout(syncView));
  return syncView;
}

function createTextControl(control, binding, context) {
  const isNonNegativeInteger = control.kind === "number" && control.least >= 0;
  const placeholder =
    control.usual ||
    (control.kind === "number" && control.most <= 20 ? `${control.least} to ${control.most}` : "");
  const input =
    control.kind === "prose"
      ? createElement("textarea", { rows: 2 })
      : createTextInput(control.choices, {
          placeholder,
          inputmode: isNonNegativeInteger && "numeric",
        });
  const syncInput = bindInput(input, binding);
  function syncView() {
    syncInput();
    const libraryValue = binding.getLibrarySummary?.()?.fields[control.key];
    if (control.kind !== "prose") input.placeholder = libraryValue ?? placeholder;
  }
  const body = control.helper ? attachFormulaHelper(input, control, binding, context) : input;
  const node = createLabelledField(control, input, body);
  if (control.helper) node.classList.add(control.helper === "number" ? "has-number" : "has-test");
  return { node, input, syncView };
}

function createChoiceControl(
  control,
  binding,
  context,
  normalizeValue = (value) => formatValue(value).toLowerCase(),
) {
  const blankLabel = control.usual ? `${capitalizeFirstLetter(control.usual)} (usual)` : "";
  const input = createElement(
    "select",
    { onchange: () => binding.set(input.value || undefined) },
    new Option(blankLabel, ""),
    ...control.choices.map((choice) => new Option(capitalizeFirstLetter(choice), choice)),
  );
  function syncView() {
    const choice = binding.get() == null ? "" : normalizeValue(binding.get());
    if (![...input.options].some(({ value }) => value === choice)) {
      input.append(new Option(choice, choice));
    }
    input.value = choice;
    for (const option of input.options) {
      const needsTrigger = control.triggered_choices.includes(option.value) && !option.selected;
      option.hidden = option.disabled = needsTrigger && !context.getEvents().length;
    }
  }
  return { node: createLabelledField(control, input), input, syncView };
}

function createBooleanControl(control, binding, context) {
  // A field with no default has three states, which a checkbox cannot represent.
  if (!control.usual) {
    return createChoiceControl(
      { ...control, kind: "choice", choices: ["yes", "no"] },
      binding,
      context,
      (value) => (parseBoolean(value) ? "yes" : "no"),
    );
  }
  const defaultValue = parseBoolean(control.usual);
  const input = createElement("input", {
    type: "checkbox",
    onchange: () =>
      binding.set(
        input.checked === defaultValue && !binding.isInherited?.()
          ? undefined
          : String(input.checked),
      ),
  });
  return {
    node: createLabelledField(control, input),
    input,
    syncView: () => {
      input.checked = binding.get() == null ? defaultValue : parseBoolean(binding.get());
    },
  };
}

function createKeywordListControl(control, fieldBinding) {
  const binding = createOmitEmptyBinding(fieldBinding);
  const getValueLabel = (value) => control.value_labels[value] ?? formatValue(value);
  const chips = createElement("span", { class: "chips" });
  const optionGroups = Object.entries(control.groups ?? {}).map(([label, names]) =>
    createElement(
      "optgroup",
      { label },
      ...names.map((name) => new Option(getValueLabel(name), name)),
    ),
  );
  const input = optionGroups.length
    ? createElement("select", {}, new Option("Add…", ""), ...optionGroups)
    : createTextInput(control.choices, { placeholder: "Add…" });
  if (optionGroups.length) openMenuOnSelectionKeys(input);
  function addPendingKeywords() {
    const keywords = (control.splits_at_commas ? input.value.split(",") : [input.value])
      .map((keyword) => keyword.trim())
      .filter(Boolean);
    input.value = "";
    if (keywords.length) binding.set([...new Set([...getList(binding), ...keywords])]);
  }
  input.addEventListener("change", addPendingKeywords);
  input.addEventListener(
    "input",
    (event) =>
      event.inputType === "insertText" ||
      !control.choices.includes(input.value) ||
      addPendingKeywords(),
  );
  const createChip = (keyword, index) =>
    createElement(
      "button",
      {
        type: "button",
        class: "chip",
        "aria-label": `Remove ${getValueLabel(keyword)}`,
        onclick: () => {
          binding.set(getList(binding).toSpliced(index, 1));
          input.focus();
        },
      },
      getValueLabel(keyword),
      createIcon("close"),
    );
  let renderedJson;
  function syncView() {
    const json = JSON.stringify(getList(binding));
    if (json === renderedJson) return;
    renderedJson = json;
    chips.replaceChildren(...getList(binding).map(createChip));
  }
  return {
    node: createLabelledField(
      control,
      input,
      createElement("div", { class: "words" }, chips, input),
    ),
    input,
    syncView,
  };
}

function createKeyValueControl(control, fieldBinding, context) {
  const binding = createOmitEmptyBinding(fieldBinding);
  const rowContainer = createElement("div", { class: "pairs" });
  let pairs = [];
  const buildRecord = () => Object.fromEntries(pairs.filter(([key]) => key.trim()));
  function createPairRow(pair) {
    // The YAML reader replaces spaces in keys with underscores.
    const spacedKey = pair[0].replaceAll("_", " ");
    const poolNames = (control.has_pool_keys && context.getTexts?.()?.pool_names) || [];
    const keys = [...poolNames, ...control.keys];
    const inputs = [
      [keys, keys.includes(spacedKey) ? spacedKey : pair[0], "which"],
      [control.choices, formatValue(pair[1]), "value"],
    ].map(([choices, value, columnLabel], index) =>
      createTextInput(choices, {
        value,
        "aria-label": `${control.label}: ${columnLabel}`,
        placeholder: choices[0] && `e.g. ${choices[0]}`,
        oninput: ({ target }) => {
          pair[index] = target.value;
          binding.set(buildRecord());
        },
      }),
    );
    const node = createElement(
      "div",
      {},
      ...inputs,
      createIconButton("close", `Remove this line of ${control.label}`, () => {
        pairs = pairs.filter((otherPair) => otherPair !== pair);
        node.remove();
        addButton.focus();
        binding.set(buildRecord());
      }),
    );
    return node;
  }
  const addButton = createElement(
    "button",
    {
      type: "button",
      class: "small quiet",
      "aria-label": `Add to ${control.label}`,
      onclick() {
        pairs.push(["", ""]);
        findElement("input", rowContainer.appendChild(createPairRow(pairs.at(-1)))).focus();
      },
    },
    createIcon("plus"),
    "Add",
  );
  function syncView() {
    if (
      rowContainer.contains(document.activeElement) ||
      JSON.stringify(buildRecord()) === JSON.stringify(getRecord(binding))
    ) {
      return;
    }
    pairs = Object.entries(getRecord(binding));
    rowContainer.replaceChildren(...pairs.map(createPairRow));
  }
  const help = [control.help, control.usual && `Usually: ${control.usual}.`]
    .filter(Boolean)
    .join(" ");
  return { node: createFieldset({ ...control, help }, rowContainer, addButton), syncView };
}

export const CONTROL_FACTORIES = {
  text: createTextControl,
  number: createTextControl,
  prose: createTextControl,
  choice: createChoiceControl,
  flag: createBooleanControl,
  words: createKeywordListControl,
  table: createKeyValueControl,
};
