// Sheet forms: tabbed sections of controls, collapsible panels, and nested sheets.

import { capitalizeFirstLetter, createElement, findElement } from "../../static/common.js";
import { createFeaturesControl, createSpellsControl } from "./class_features.js";
import {
  CONTROL_FACTORIES,
  createFieldset,
  formatValue,
  generateId,
  parseBoolean,
} from "./controls.js";
import { createTemplateMenu } from "./template_menu.js";
import { createIcon, createIconButton, setText } from "./ui_helpers.js";
import {
  bindField,
  forms,
  getList,
  getRecord,
  isRecord,
  createOmitEmptyBinding,
  pageConfig,
} from "./store.js";

const ITEM_NOUNS = {
  attacks: "attack",
  abilities: "ability",
  effect: "effect",
  during: "effect",
  summons: "creature",
};
const SUMMARY_EXCLUDED_KEYS = ["name", "player", "abilities", "features"];

// Return a one-line summary of `fields`, from the first section of `form` and the ability names.
export function formatSheetSummary(form, fields) {
  const fieldSummaries = forms[form][0].controls.flatMap(({ key, kind, label }) => {
    const value = fields[key];
    if (
      value == null ||
      SUMMARY_EXCLUDED_KEYS.includes(key) ||
      (form === "hero" && pageConfig.game.stats.includes(key))
    ) {
      return [];
    }
    if (kind === "flag") return parseBoolean(value) ? [label] : [];
    if (kind !== "sheets") {
      return [
        key === "damage" || key === "type" ? formatValue(value) : `${label} ${formatValue(value)}`,
      ];
    }
    return [value]
      .flat()
      .map((item) => [item?.name, item?.damage].filter(Boolean).map(formatValue).join(" "));
  });
  const abilities = [fields.abilities ?? []].flat().map((ability) => formatValue(ability?.name));
  return [...fieldSummaries, ...abilities].filter(Boolean).join(" · ");
}

// Return whether `control` has a value, or applies to the sheet as it stands.
function isControlRelevant({ key, condition }, binding, context) {
  const fields = getRecord(binding);
  if (!condition || fields[key] != null) return true;
  return condition.events
    ? context.getEvents().some((name) => condition.events.includes(name))
    : condition.fields.some((name) => fields[name] != null);
}

function createSection({ controls }, binding, context) {
  const components = new Map(
    controls.map((control) => [
      control.key,
      FACTORIES_BY_KIND[control.kind](
        control,
        binding.bindSheetField?.(control.key) ?? bindField(binding, control.key),
        context,
      ),
    ]),
  );
  return {
    node: createElement(
      "div",
      { class: "controls" },
      ...[...components.values()].map((component) => component.node),
    ),
    components,
  };
}

// Create a form of `sections`. Each section after the first is rendered when its tab first opens.
// `outerContext` tells a nested form about the creature and the ability that hold it.
export function createSheetForm(sections, binding, outerContext = { getEvents: () => [] }) {
  const getOwnEvents = () =>
    getList(bindField(binding, "when")).map((name) => formatValue(name).trim().toLowerCase());
  const canHaveTrigger = sections.some(({ controls }) =>
    controls.some(({ key }) => key === "when"),
  );
  const context = canHaveTrigger ? { ...outerContext, getEvents: getOwnEvents } : outerContext;
  const isRelevant = (control) => isControlRelevant(control, binding, context);
  const firstSection = createSection(sections[0], binding, context);
  const panel = createElement("div", { class: "panel", id: generateId(), hidden: true });
  const tabs = sections.slice(1).map((section) => {
    const tab = { ...section, count: createElement("b") };
    tab.button = createElement(
      "button",
      {
        type: "button",
        class: "small quiet",
        "aria-expanded": "false",
        "aria-controls": panel.id,
        onclick: () => selectTab(openTab === tab ? null : tab),
      },
      section.title,
      tab.count,
    );
    return tab;
  });
  let openTab = null;

  function selectTab(tab) {
    openTab = tab;
    if (tab) {
      tab.renderedSection ??= createSection(tab, binding, context);
      panel.replaceChildren(tab.renderedSection.node);
    }
    for (const otherTab of tabs) otherTab.button.ariaExpanded = otherTab === tab;
    syncView();
    if (tab) node.dispatchEvent(new Event("expanded", { bubbles: true }));
  }

  function syncSection({ controls }, { components }) {
    for (const control of controls) {
      const component = components.get(control.key);
      component.node.hidden = !isRelevant(control) && !component.node.matches(":focus-within");
      component.syncView();
    }
  }

  function syncView() {
    syncSection(sections[0], firstSection);
    if (openTab) syncSection(openTab, openTab.renderedSection);
    panel.hidden = !openTab?.controls.some(isRelevant);
    for (const { controls, count, button } of tabs) {
      button.hidden = !controls.some(isRelevant);
      setText(
        count,
        String(controls.filter(({ key }) => getRecord(binding)[key] != null).length || ""),
      );
    }
  }

  // For a field in a closed tab, open the tab if `shouldExpand`; otherwise return the tab's button.
  function findField([key, ...fieldPath], shouldExpand) {
    const tab = tabs.find(({ controls }) => controls.some((control) => control.key === key));
    if (tab && tab !== openTab && !shouldExpand) return { node, collapsedToggle: tab.button };
    if (tab && tab !== openTab) selectTab(tab);
    const component = (tab?.renderedSection ?? firstSection).components.get(key);
    if (component && !component.node.hidden) {
      return component.findField?.(fieldPath, shouldExpand) ?? component;
    }
    return {
      node,
      unknownFieldBinding:
        getRecord(binding)[key] !== undefined && key !== "count" && bindField(binding, key),
    };
  }

  const tabBar = tabs.length
    ? createElement(
        "div",
        { class: "tabs", role: "group", "aria-label": "More fields" },
        ...tabs.map((tab) => tab.button),
      )
    : "";
  const node = createElement("div", { class: "sheet" }, firstSection.node, tabBar, panel);
  return { node, syncView, findField };
}

// Create a collapsible panel. `createContent` returns the component inside it, and `getHeading`
// returns its [title, subtitle].
export function createCollapsible({
  createContent,
  getHeading,
  leadingNodes = [],
  trailingNodes = [],
}) {
  const [title, subtitle] = [createElement("b"), createElement("span", { class: "hint" })];
  const toggle = createElement(
    "button",
    {
      type: "button",
      class: "toggle",
      "aria-expanded": "false",
      onclick: () => setExpanded(body.hidden),
    },
    ...leadingNodes,
    createElement("span", { class: "grow" }, title, subtitle),
    createIcon("unfold"),
  );
  const body = createElement("div", { class: "body", hidden: true });
  const node = createElement(
    "div",
    { class: "fold" },
    createElement("div", { class: "line" }, toggle, ...trailingNodes),
    body,
  );
  let content;

  function setExpanded(isOpen) {
    if (isOpen && !content) {
      content = createContent();
      body.append(content.node);
    }
    [body.hidden, toggle.ariaExpanded] = [!isOpen, isOpen];
    syncView();
    if (isOpen) node.dispatchEvent(new Event("expanded", { bubbles: true }));
  }

  function syncView() {
    const [titleText, subtitleText] = getHeading();
    setText(title, titleText);
    setText(subtitle, subtitleText);
    if (!body.hidden) content.syncView();
  }

  function findField(path, shouldExpand) {
    if (body.hidden && !shouldExpand) return { node, collapsedToggle: toggle };
    if (body.hidden) setExpanded(true);
    return content.findField(path, shouldExpand);
  }

  function startEditing() {
    setExpanded(true);
    findElement("input", body).focus();
    findElement("input", body).select();
  }
  return { node, toggle, syncView, findField, startEditing };
}

// Maintain one component per list item. `createComponent` receives a getter for the item's index.
export function createComponentList(container, getLength, createComponent) {
  const components = [];
  return {
    components,
    syncView() {
      while (components.length > getLength()) components.pop().node.remove();
      while (components.length < getLength()) {
        const component = createComponent(() => components.indexOf(component));
        components.push(component);
        container.append(component.node);
      }
      for (const component of components) component.syncView();
    },
    removeComponent: (index) => components.splice(index, 1)[0].node.remove(),
  };
}

export function generateUniqueName(baseName, sheets) {
  const names = sheets.map((sheet) => formatValue(sheet?.name));
  for (let suffix = 1; ; suffix++) {
    const name = suffix > 1 ? `${baseName} ${suffix}` : baseName;
    if (!names.includes(name)) return name;
  }
}

// A nested sheet's form is built once it is wanted: sheets can hold one another to any depth.
function createNestedSheetControl(control, fieldBinding, context) {
  const binding = createOmitEmptyBinding(fieldBinding);
  let sheetForm = null;
  function renderForm() {
    sheetForm = createSheetForm(forms[control.form], binding, context);
    addButton.replaceWith(sheetForm.node);
    sheetForm.syncView();
  }
  const addButton = createElement(
    "button",
    {
      type: "button",
      class: "small quiet",
      "aria-label": `Set ${control.label}`,
      onclick() {
        renderForm();
        findElement(":is(input, select):not([hidden] *)", sheetForm.node)?.focus();
      },
    },
    createIcon("plus"),
    "Set",
  );
  return {
    node: createFieldset(control, addButton),
    syncView() {
      if (sheetForm) sheetForm.syncView();
      else if (binding.get() != null || control.is_required) renderForm();
    },
    findField: (path, shouldExpand) => sheetForm?.findField(path, shouldExpand),
  };
}

// Return `sheetForm` with the sentence that `getText` returns above it.
function attachSentence(sheetForm, getText) {
  const sentence = createElement("p", { class: "sentence", "aria-live": "polite" });
  return {
    ...sheetForm,
    node: createElement("div", { class: "stack" }, sentence, sheetForm.node),
    syncView() {
      sheetForm.syncView();
      setText(sentence, getText() ?? "");
    },
  };
}

function createSheetListControl(control, fieldBinding, context) {
  const binding = createOmitEmptyBinding(fieldBinding);
  // Only the lists of a creature's own sheet have this, and only they have sentences of their own.
  const isCreatureList = Boolean(fieldBinding.getSheet);
  const noun =
    (control.form === "step" ? "step" : ITEM_NOUNS[control.key]) ??
    control.label.toLowerCase().replace(/s( carried in)?$/, "");
  const list = createElement("div", { class: "folds" });
  const items = createComponentList(
    list,
    () => getList(binding).length,
    (getIndex) => {
      const itemBinding = {
        get: () => getList(binding)[getIndex()],
        set: (value) => binding.set(getList(binding).with(getIndex(), value)),
      };
      const moveUpButton = createIconButton("up", "Move it up", () => {
        const [sheets, index] = [getList(binding), getIndex()];
        items.components[index - 1].toggle.focus();
        binding.set(sheets.with(index, sheets[index - 1]).with(index - 1, sheets[index]));
      });
      const removeButton = createIconButton("close", `Remove this ${noun}`, () => {
        const index = getIndex();
        items.removeComponent(index);
        addButton.focus();
        binding.set(getList(binding).toSpliced(index, 1));
      });
      const getText = () =>
        isCreatureList
          ? context.getTexts()?.entries[control.key]?.[
              formatValue(getRecord(itemBinding).name ?? itemBinding.get())
                .trim()
                .toLowerCase()
            ]
          : undefined;
      const getHeading = () => [
        formatValue(
          isRecord(itemBinding.get())
            ? (itemBinding.get().name ?? itemBinding.get().use ?? capitalizeFirstLetter(noun))
            : itemBinding.get(),
        ),
        getText() || formatSheetSummary(control.form, getRecord(itemBinding)),
      ];
      return createCollapsible({
        createContent: () =>
          attachSentence(createSheetForm(forms[control.form], itemBinding, context), getText),
        getHeading,
        trailingNodes: [moveUpButton, removeButton],
      });
    },
  );
  const addButton = createElement(
    "button",
    {
      type: "button",
      class: "small",
      onclick() {
        const isNamed =
          noun !== "effect" &&
          (noun !== "step" || control.key === "one_of") &&
          forms[control.form][0].controls.some(({ key }) => key === "name");
        binding.set([
          ...getList(binding),
          isNamed
            ? { name: generateUniqueName(capitalizeFirstLetter(noun), getList(binding)) }
            : {},
        ]);
        items.components.at(-1).startEditing();
      },
    },
    createIcon("plus"),
    `Add ${noun}`,
  );
  const templateMenu =
    isCreatureList && control.key === "abilities"
      ? createTemplateMenu(context, () => items.components.at(-1).startEditing())
      : "";
  const additions = createElement("div", { class: "additions" }, addButton, templateMenu);
  const node = createFieldset(control, list, additions);
  return {
    node,
    syncView: items.syncView,
    findField: ([index, ...fieldPath], shouldExpand) =>
      items.components[index]?.findField(fieldPath, shouldExpand),
  };
}

const FACTORIES_BY_KIND = {
  ...CONTROL_FACTORIES,
  sheet: createNestedSheetControl,
  sheets: createSheetListControl,
  features: createFeaturesControl,
  spells: createSpellsControl,
};
