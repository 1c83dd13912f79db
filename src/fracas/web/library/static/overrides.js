// The overrides of a creature: the fields in which it differs from its party or bestiary sheet.

import { createElement, findElement, findElements } from "../../static/common.js";
import { formatValue } from "./controls.js";
import { bindField, copyWithoutFields, draftBinding, forms, isRecord, state } from "./store.js";
import { createIcon, setText } from "./ui_helpers.js";

const BOOLEAN_SPELLINGS = {
  yes: "true",
  y: "true",
  on: "true",
  no: "false",
  n: "false",
  off: "false",
};

// Return the entries of `value` by the keys that the YAML reader gives them.
const normalizeKeys = (value) =>
  Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key
        .trim()
        .toLowerCase()
        .replace(/[\s_-]+/g, "_"),
      item,
    ]),
  );

export function isSameValue(first, second) {
  if (first && second && typeof first === "object" && typeof second === "object") {
    const [firstFields, secondFields] = [first, second].map(normalizeKeys);
    const keys = Object.keys({ ...firstFields, ...secondFields });
    return keys.every((key) => isSameValue(firstFields[key], secondFields[key]));
  }
  const normalizeScalar = (value) =>
    typeof value === "string"
      ? (BOOLEAN_SPELLINGS[value.trim().toLowerCase()] ?? value.trim())
      : value;
  return normalizeScalar(first) === normalizeScalar(second);
}

// Return a short text for `value`. A nested sheet is represented by its name and damage.
function summarizeValue(value) {
  const summaries = [value ?? []]
    .flat()
    .map((item) =>
      formatValue(
        isRecord(item) && item.name
          ? [item.name, item.damage ?? []].flat().map(formatValue).join(" ")
          : item,
      ),
    );
  return summaries.join(", ") || "none";
}

// Create the notice that the encounter's table settings override the party's.
export function createTableOverrideNotice() {
  const notice = findElement("#table-override");
  findElement("button", notice).addEventListener("click", () =>
    bindField(draftBinding, "table").set(undefined),
  );
  return {
    syncView() {
      notice.hidden = !state.validation.overrides_party_table;
    },
  };
}

// Create the notice that several heroes override their party, with one button that resets them all.
export function createHeroOverridesNotice() {
  const notice = findElement("#hero-overrides");
  function listOverriddenKeys(entry, index) {
    const row = state.validation.rows.heroes[index];
    return row?.in_party ? Object.keys(row.overridden).filter((key) => key in entry) : [];
  }
  findElement("button", notice).addEventListener("click", () => {
    findElement("#heroes h2").focus({ preventScroll: true });
    const heroes = state.draft.heroes.map((entry, index) =>
      copyWithoutFields(entry, listOverriddenKeys(entry, index)),
    );
    bindField(draftBinding, "heroes").set(heroes);
  });
  return {
    syncView() {
      const heroCount = (state.draft.heroes ?? []).filter(
        (entry, index) => listOverriddenKeys(entry, index).length,
      ).length;
      notice.hidden = heroCount < 2;
      setText(
        findElement("span", notice),
        `${heroCount} heroes have fields that do not follow the party.`,
      );
    },
  };
}

// Create the list under the heading of `card`, with a button that resets each override.
export function createOverrideList(form, card, binding) {
  const node = createElement("div", { class: "overrides", role: "group", hidden: true });
  findElement(".line", card.node).after(node);
  const controls = forms[form].flatMap((section) => section.controls);
  const getLabel = (key) => controls.find((control) => control.key === key)?.label ?? key;
  let [renderedJson, overriddenKeys] = ["", []];

  function resetFields(keys) {
    card.toggle.focus();
    binding.resetFields(keys);
  }

  function createResetButton({ key, value, inheritedValue }, source) {
    const comparison =
      value === inheritedValue ? `not linked to the ${source}` : `${source}: ${inheritedValue}`;
    const description = `Reset ${getLabel(key)} to the ${source}'s ${inheritedValue}`;
    return createElement(
      "button",
      {
        class: "small",
        "aria-label": description,
        title: description,
        onclick: () => resetFields([key]),
      },
      createElement("b", {}, `${getLabel(key)} ${value}`),
      createElement("span", { class: "hint" }, comparison),
      createIcon("undo"),
    );
  }

  function markOverriddenControls() {
    const selector = ".control[data-key]:not(.control .control)";
    for (const control of findElements(selector, card.node)) {
      control.classList.toggle("overridden", overriddenKeys.includes(control.dataset.key));
    }
  }
  card.node.addEventListener("expanded", markOverriddenControls);

  return {
    syncView(name, row, entry) {
      overriddenKeys = Object.keys(row.overridden).filter((key) => key in entry);
      markOverriddenControls();
      const overrides = overriddenKeys.map((key) => ({
        key,
        value: summarizeValue(entry[key]),
        inheritedValue: summarizeValue(row.overridden[key]),
      }));
      const source = row.in_party ? "party" : "bestiary";
      const json = JSON.stringify([name, source, overrides]);
      if (json === renderedJson) return;
      renderedJson = json;
      [node.hidden, node.ariaLabel] = [!overrides.length, `Overrides of ${name}`];
      node.replaceChildren(
        createElement("span", { class: "hint" }, "In this encounter only"),
        ...overrides.map((override) => createResetButton(override, source)),
        overrides.length > 1
          ? createElement(
              "button",
              { class: "small quiet", onclick: () => resetFields(overriddenKeys) },
              "Reset all",
            )
          : "",
      );
    },
  };
}
