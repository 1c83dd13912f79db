// The menu of ability templates.

import { createElement } from "../../static/common.js";
import { formatValue } from "./controls.js";
import { generateUniqueName } from "./sheet_forms.js";
import { bindField, getList } from "./store.js";
import { openMenuOnSelectionKeys } from "./ui_helpers.js";

// Create the menu that adds an ability from a template, together with the pools that it needs.
export function createTemplateMenu({ templates, sheetBinding }, onAdd) {
  const select = createElement(
    "select",
    { "aria-label": "Add an ability from a template" },
    new Option("From a template…", ""),
    ...templates.map(({ title }) => new Option(title, title)),
  );
  openMenuOnSelectionKeys(select);
  select.addEventListener("change", () => {
    const { ability, pools } = templates.find(({ title }) => title === select.value);
    const [ownAbilities, ownPools] = ["abilities", "pools"].map((key) =>
      getList(bindField(sheetBinding, key)),
    );
    const ownPoolNames = ownPools.map((pool) => formatValue(pool?.name).toLowerCase());
    const newPools = pools.filter(({ name }) => !ownPoolNames.includes(name.toLowerCase()));
    const name = generateUniqueName(ability.name, ownAbilities);
    select.value = "";
    sheetBinding.set({
      ...sheetBinding.get(),
      abilities: [...ownAbilities, { ...ability, name }],
      ...(newPools.length ? { pools: [...ownPools, ...newPools] } : {}),
    });
    onAdd();
  });
  return select;
}
