// The controls for heroes from the game's library: a hero's choices, and the roster's class menu.

import { createElement, findElement, requestApi } from "../../static/common.js";
import { CONTROL_FACTORIES, createFieldset, formatValue, generateId } from "./controls.js";
import { createIcon, openMenuOnSelectionKeys } from "./ui_helpers.js";
import { getList, pageConfig } from "./store.js";

const CLASS_KEYWORD = "class";
const STATUS_HEADINGS = {
  played: "Played",
  approximate: "Played in part",
  "not played": "Not played: left to the GM, and out of the odds",
  "non-combat": "Outside combat",
};

const formatOption = ({ name, status }) =>
  status === "not played" ? `${name} (not played)` : name;

// Create a fold that lists what each option of `slot` does. `fetchTexts` runs when it first opens.
function createOptionComparison(slot, fetchTexts) {
  const list = createElement("dl", { class: "comparison" });
  async function renderOptions() {
    const texts = await fetchTexts();
    const createRow = ({ name, status, note }) =>
      createElement(
        "div",
        {},
        createElement("dt", {}, name),
        createElement("dd", {}, texts[name] || (note ? "" : STATUS_HEADINGS[status])),
        note && createElement("dd", { class: "hint" }, note),
      );
    list.replaceChildren(...slot.options.map(createRow));
  }
  const node = createElement("details", {}, createElement("summary", {}, "Compare"), list);
  node.addEventListener("toggle", renderOptions, { once: true });
  return node;
}

function createSlotSelect(slot, label, onSelect, fetchTexts) {
  const select = createElement(
    "select",
    { id: generateId(), onchange: () => onSelect(select.value) },
    slot.pick ? "" : new Option("None", ""),
    ...slot.options.map((option) => new Option(formatOption(option), option.name)),
    slot.is_default ? "" : new Option("Back to the default", ""),
  );
  select.value = slot.pick;
  return createElement(
    "div",
    { class: "control" },
    createElement("label", { for: select.id }, label),
    select,
    createOptionComparison(slot, fetchTexts),
  );
}

function formatSlotLabel(slots, index) {
  const countSlots = (list) => list.filter(({ choice }) => choice === slots[index].choice).length;
  const number = countSlots(slots) > 1 ? ` ${countSlots(slots.slice(0, index + 1))}` : "";
  return slots[index].choice + number;
}

// Create a list of the features and spells in `summary`, grouped by whether they are played.
function createFeatureList(summary, texts = {}) {
  const features = [...summary.features, ...summary.spells];
  const groups = Object.entries(STATUS_HEADINGS).flatMap(([status, heading]) => {
    const matches = features.filter((feature) => feature.status === status);
    const rows = matches.map(({ name, note }) =>
      createElement(
        "li",
        { class: note || texts[name] ? "noted" : null },
        texts[name] ? createElement("b", {}, name) : name,
        texts[name] ? ` ${texts[name]}` : "",
        note && createElement("span", { class: "hint" }, ` ${note}`),
      ),
    );
    return matches.length
      ? createElement(
          "div",
          { "data-status": status },
          createElement("dt", {}, heading),
          createElement("dd", {}, createElement("ul", { class: "plain" }, ...rows)),
        )
      : [];
  });
  return createElement("dl", { class: "granted" }, ...groups);
}

// `binding` is that of the `features` field, from the roster's `bindSheetField`.
export function createFeaturesControl(control, binding, context) {
  const content = createElement("div", { class: "stack" });
  const node = createFieldset(control, content);
  let renderedJson;
  // Each request is based on the result of the previous one.
  let pendingRequest = Promise.resolve();

  function selectOption(slot, option) {
    const sendRequest = async () => {
      const url = `/api/games/${pageConfig.game.id}/picks`;
      const body = { sheet: binding.getSheet(), slot, option };
      binding.set((await requestApi("POST", url, body)).features);
    };
    pendingRequest = pendingRequest.then(sendRequest, sendRequest);
  }

  const fetchOptionTexts = (slot) =>
    requestApi("POST", `/api/games/${pageConfig.game.id}/choices`, {
      sheet: binding.getSheet(),
      slot,
    });

  const createButton = (text, features, icon = "") =>
    createElement(
      "button",
      { type: "button", class: "small", onclick: () => binding.set(features) },
      icon && createIcon(icon),
      text,
    );

  function createContent(names, summary) {
    const slots = summary?.slots ?? [];
    const selects = slots.map((slot, index) =>
      createSlotSelect(
        slot,
        formatSlotLabel(slots, index),
        (name) => selectOption(index, name),
        () => fetchOptionTexts(index),
      ),
    );
    const hasWholeClass = names.some((name) => formatValue(name).toLowerCase() === CLASS_KEYWORD);
    return [
      createElement("div", { class: "choices" }, ...selects),
      summary ? createFeatureList(summary, context.getTexts()?.features) : "",
      createElement(
        "div",
        { class: "row" },
        hasWholeClass
          ? ""
          : createButton("Use the class's features", [CLASS_KEYWORD, ...names], "plus"),
        summary?.valid_features
          ? createButton("Remove the picks that no longer fit", summary.valid_features)
          : "",
        names.length ? createButton("Remove all features", undefined) : "",
      ),
    ];
  }

  function syncView() {
    const [names, summary] = [getList(binding), binding.getLibrarySummary()];
    const json = JSON.stringify([names, summary, context.getTexts()?.features]);
    if (json === renderedJson) return;
    renderedJson = json;
    const getInputs = () => [...content.querySelectorAll("select, button")];
    const focusedIndex = getInputs().indexOf(document.activeElement);
    content.replaceChildren(...createContent(names, summary));
    getInputs()[focusedIndex]?.focus({ preventScroll: true });
  }
  return { node, syncView };
}

// Create the list of spells for a sheet that has no control for class features to show them in.
export function createSpellsControl(control, binding, context) {
  const component = CONTROL_FACTORIES.words(control, binding);
  let featureList = component.node.appendChild(createElement("dl", { class: "granted" }));
  return {
    ...component,
    syncView() {
      component.syncView();
      const summary = binding.getLibrarySummary?.();
      const newList = createFeatureList(
        summary ?? { features: [], spells: [] },
        summary && context.getTexts()?.features,
      );
      featureList.replaceWith(newList);
      featureList = newList;
    },
  };
}

// Bind the menu that adds a hero of a class, and the input that sets the level of all such heroes.
export function createClassHeroControls(
  container,
  { getSheets, addHero, setLevels, canSetLevels },
) {
  const [select, input] = ["select", "input"].map((selector) => findElement(selector, container));
  const listLevels = () => [
    ...new Set(
      getSheets()
        .filter((sheet) => sheet.features)
        .map((sheet) => formatValue(sheet.level ?? 1)),
    ),
  ];
  container.hidden = false;
  select.append(...pageConfig.game.classes.map(({ id, name }) => new Option(name, id)));
  openMenuOnSelectionKeys(select);
  select.addEventListener("change", () => {
    const { text: name, value } = select.selectedOptions[0];
    const level = input.value.trim() || listLevels().at(-1) || "1";
    select.value = "";
    addHero({ name, class: value, level, features: [CLASS_KEYWORD] });
  });
  input.addEventListener("input", () => {
    if (input.value.trim() && listLevels().length) setLevels(input.value.trim());
  });
  return {
    syncView() {
      const levels = listLevels();
      input.parentElement.hidden = !canSetLevels();
      input.placeholder = levels.length > 1 ? "Mixed" : "1";
      if (input !== document.activeElement && levels.length) {
        input.value = levels.length > 1 ? "" : levels[0];
      }
    },
  };
}
