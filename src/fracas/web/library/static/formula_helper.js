// The helper that composes a test or a formula from menus, and adds it to a field.

import { createElement } from "../../static/common.js";
import { formatValue, generateId } from "./controls.js";
import { pageConfig } from "./store.js";

const COMPARISONS = {
  ">=": "is at least",
  "<=": "is at most",
  "=": "is exactly",
  ">": "is more than",
  "<": "is less than",
};
const TEST_JOINERS = { and: "And", or: "Or" };
const NUMBER_JOINERS = { "+": "Plus", "-": "Minus", "*": "Times" };
const [ABILITY_SUBJECT, FIGHT_SUBJECT] = ["using", "fight"];

const createOptions = (labels) =>
  Object.entries(labels).map(([value, label]) => new Option(label, value));

function createField(label, input) {
  input.id = generateId();
  const node = createElement("div", { class: "control" });
  node.append(createElement("label", { for: input.id }, label), input);
  return node;
}

function listSubjects(helperKind) {
  const { roles } = pageConfig.game.formulas;
  if (helperKind === "filter") return { [ABILITY_SUBJECT]: "The ability" };
  if (helperKind === "number") return { [FIGHT_SUBJECT]: "Stats, or this use", ...roles };
  return { ...roles, [ABILITY_SUBJECT]: "The ability", [FIGHT_SUBJECT]: "Stats, or this use" };
}

function listOptionGroups(subject, helperKind, context) {
  const category =
    { [ABILITY_SUBJECT]: "ability", [FIGHT_SUBJECT]: "fight" }[subject] ?? "creature";
  const groups = {
    ...context.getTexts?.()?.options?.[category],
    ...pageConfig.game.formulas[category],
  };
  return Object.entries(groups)
    .map(([label, options]) => [
      label,
      options.filter((option) => helperKind !== "number" || option.is_number),
    ])
    .filter(([, options]) => options.length);
}

// Return `current` joined with `term`. Parentheses keep what is there a unit.
function joinFormula(current, joiner, term) {
  if (!current) return term;
  const needsParentheses =
    (joiner === "and" && / or /i.test(current)) || (joiner === "*" && /[+-]/.test(current));
  return `${needsParentheses ? `(${current})` : current} ${joiner} ${term}`;
}

function createHelperPanel({ helper: helperKind, label }, binding, context, close) {
  const isNumber = helperKind === "number";
  const createSelect = (labels) => createElement("select", {}, ...createOptions(labels));
  const joiner = createSelect(isNumber ? NUMBER_JOINERS : TEST_JOINERS);
  const subject = createSelect(listSubjects(helperKind));
  const [property, comparison] = [createSelect({}), createSelect(COMPARISONS)];
  const negation = createSelect({ "": "True", "not ": "False" });
  const suggestions = createElement("datalist", { id: generateId() });
  const operand = createElement("input", { value: "1", list: suggestions.id, autocomplete: "off" });
  const fields = {
    joiner: createField("Joined by", joiner),
    subject: createField("Whose", subject),
    property: createField("What", property),
    comparison: createField("Comparison", comparison),
    operand: createField("Compared with", operand),
    negation: createField("Must be", negation),
  };
  const getCurrentText = () => formatValue(binding.get()).trim();
  let options = [];
  const getOption = () => options[property.selectedIndex];

  function syncFields() {
    const isCompared = !isNumber && getOption().is_number;
    fields.joiner.hidden = !getCurrentText();
    fields.subject.hidden = helperKind === "filter";
    fields.comparison.hidden = fields.operand.hidden = !isCompared;
    fields.negation.hidden = isNumber || isCompared;
    suggestions.replaceChildren(...getOption().values.map((value) => new Option(value)));
  }

  function renderProperties() {
    const groups = listOptionGroups(subject.value, helperKind, context);
    options = groups.flatMap(([, groupOptions]) => groupOptions);
    property.replaceChildren(
      ...groups.map(([heading, groupOptions]) =>
        createElement(
          "optgroup",
          { label: heading },
          ...groupOptions.map((option) => new Option(option.label, option.text)),
        ),
      ),
    );
    syncFields();
  }

  function composeTerm() {
    const { text, is_number: isNumeric } = getOption();
    const hasSubject = subject.value !== FIGHT_SUBJECT && helperKind !== "filter";
    const name = hasSubject ? `${subject.value} ${text}` : text;
    if (isNumber) return name;
    return isNumeric
      ? `${name} ${comparison.value} ${operand.value.trim() || "1"}`
      : negation.value + name;
  }

  function addTerm() {
    binding.set(joinFormula(getCurrentText(), joiner.value, composeTerm()));
    close();
  }

  if (helperKind === "target test") subject.value = "target";
  subject.addEventListener("change", renderProperties);
  property.addEventListener("change", syncFields);
  renderProperties();
  return createElement(
    "div",
    { class: "helper", role: "group", "aria-label": `Helper for ${label}` },
    ...Object.values(fields),
    suggestions,
    createElement("button", { type: "button", class: "small", onclick: addTerm }, "Insert"),
  );
}

// Return `input` beside a button that opens the helper below it.
export function attachFormulaHelper(input, control, binding, context) {
  let panel = null;
  function togglePanel() {
    panel?.remove();
    panel = panel ? null : createHelperPanel(control, binding, context, togglePanel);
    button.ariaExpanded = Boolean(panel);
    if (panel) node.after(panel);
    else button.focus();
  }
  const title = control.helper === "number" ? "Build a formula" : "Build a test";
  const button = createElement(
    "button",
    { type: "button", class: "small quiet", title, "aria-label": title, onclick: togglePanel },
    "ƒ",
  );
  button.ariaExpanded = false;
  const node = createElement("div", { class: "assisted" }, input, button);
  return node;
}
