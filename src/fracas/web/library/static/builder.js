// The builder's entry point: creates the components and synchronizes them with the draft.

import { createElement, findElement, requestApi, showToast } from "../../static/common.js";
import { bindInput } from "./controls.js";
import "./import_dialog.js";
import { createMapEditor } from "./map_editor.js";
import { createErrorList } from "./validation_errors.js";
import { createOddsPanel } from "./odds_panel.js";
import { createHeroOverridesNotice, createTableOverrideNotice } from "./overrides.js";
import { formatCount, runTaskWithBusyState, setText } from "./ui_helpers.js";
import { createPartySelector } from "./party_selector.js";
import { createRoster } from "./roster.js";
import {
  continuation,
  createSaveControls,
  hasUnsavedChanges,
  refreshReferences,
  restoreUnsavedDraft,
  saveDraft,
} from "./draft_saving.js";
import { createCollapsible, createSheetForm } from "./sheet_forms.js";
import {
  bindField,
  canRedo,
  canUndo,
  draftBinding,
  forms,
  getList,
  getRecord,
  isDraftValidated,
  notifySubscribers,
  createOmitEmptyBinding,
  pageConfig,
  redoChange,
  state,
  subscribeToDraft,
  undoChange,
  validateDraft,
} from "./store.js";
import { createTuningForm } from "./tuning_form.js";

const isParty = pageConfig.shelf === "parties";
const bindHeadingField = (key) => ({
  node: findElement("#heading"),
  input: findElement(`#${key}`),
  syncView: bindInput(findElement(`#${key}`), bindField(draftBinding, key)),
});

function addRulesPanel(title, getSummary, createContent) {
  const panel = createCollapsible({ createContent, getHeading: () => [title, getSummary()] });
  findElement("#rules").append(panel.node);
  return panel;
}

function createOptionsPanel() {
  const binding = createOmitEmptyBinding(bindField(draftBinding, "options"));
  const countChangedOptions = () => Object.keys(getRecord(binding)).length;
  return addRulesPanel(
    "The game's options",
    () =>
      countChangedOptions()
        ? `${formatCount(countChangedOptions(), "option")} changed`
        : "All as usual",
    () => createSheetForm(forms.options, binding),
  );
}

function createBestiariesPanel() {
  const binding = createOmitEmptyBinding(bindField(draftBinding, "bestiary"));
  const titlesByFile = {
    ...Object.fromEntries(
      getList(binding).map((file) => [
        file,
        pageConfig.deleted[file] ? `${pageConfig.deleted[file].title} (deleted)` : file,
      ]),
    ),
    ...pageConfig.bestiaries,
  };
  function createContent() {
    const toggleBestiary = (file, { checked }) =>
      binding.set(
        checked
          ? [...getList(binding), file]
          : getList(binding).filter((linkedFile) => linkedFile !== file),
      );
    const checkboxes = Object.keys(titlesByFile).map((file) =>
      createElement("input", {
        type: "checkbox",
        value: file,
        onchange: ({ target }) => toggleBestiary(file, target),
      }),
    );
    const node = createElement(
      "div",
      { class: "stack" },
      ...checkboxes.map((checkbox) =>
        createElement("label", { class: "check" }, checkbox, titlesByFile[checkbox.value]),
      ),
    );
    return {
      node,
      findField: () => ({ node }),
      syncView: () =>
        checkboxes.forEach((checkbox) => {
          checkbox.checked = getList(binding).includes(checkbox.value);
        }),
    };
  }
  const panel = addRulesPanel(
    "Linked bestiaries",
    () => "Where a creature that is given by name alone is looked up",
    createContent,
  );
  panel.node.hidden = !Object.keys(titlesByFile).length;
  return panel;
}

// Create the notice that offers to restore a deleted party or bestiary that the draft refers to.
function createDeletedFileNotice() {
  const notice = findElement("#deleted-reference");
  const findDeletedPath = () =>
    [state.draft.party, state.draft.bestiary]
      .flat()
      .find((path) => Object.hasOwn(pageConfig.deleted, path));
  findElement("button", notice).addEventListener("click", ({ currentTarget }) =>
    runTaskWithBusyState(currentTarget, async () => {
      const path = findDeletedPath();
      const { name, title } = pageConfig.deleted[path];
      await requestApi("POST", `/api/deleted/${encodeURIComponent(name)}/restore`);
      delete pageConfig.deleted[path];
      if (path === state.draft.party) pageConfig.parties[path] = title;
      await refreshReferences();
    }),
  );
  return {
    syncView() {
      const title = pageConfig.deleted[findDeletedPath()]?.title;
      notice.hidden = !title;
      setText(findElement("span", notice), `This encounter uses ${title}, which is deleted.`);
    },
  };
}

// Keyed by the draft field that each component edits.
const componentsByField = {
  title: bindHeadingField("title"),
  note: bindHeadingField("note"),
  heroes: createRoster("heroes"),
};
if (!isParty) {
  Object.assign(componentsByField, {
    monsters: createRoster("monsters"),
    party: createPartySelector(),
    map: createMapEditor(),
    options: createOptionsPanel(),
  });
}
const controls = forms.encounter[0].controls.filter(({ key }) => !isParty || key === "table");
const tableSettingsPanel = addRulesPanel(
  isParty ? "How this party plays" : "Table and tactics",
  () => "Real dice, reactions, and what the players see",
  () => createSheetForm([{ controls }], draftBinding),
);
if (!isParty) componentsByField.bestiary = createBestiariesPanel();

function findField(path, shouldExpand) {
  const component = Object.hasOwn(componentsByField, path[0]) && componentsByField[path[0]];
  return component
    ? (component.findField?.(path.slice(1), shouldExpand) ?? component)
    : tableSettingsPanel.findField(path, shouldExpand);
}

const errorList = createErrorList(findField);
const components = [
  ...Object.values(componentsByField),
  tableSettingsPanel,
  errorList,
  createSaveControls(),
  createDeletedFileNotice(),
  createHeroOverridesNotice(),
  createTableOverrideNotice(),
  ...(isParty ? [] : [createOddsPanel(), createTuningForm()]),
];
subscribeToDraft(() => {
  for (const component of components) component.syncView();
  [findElement("#undo").disabled, findElement("#redo").disabled] = [!canUndo(), !canRedo()];
});

findElement("#undo").addEventListener("click", undoChange);
findElement("#redo").addEventListener("click", redoChange);
findElement("#start")?.addEventListener("click", ({ currentTarget }) =>
  runTaskWithBusyState(currentTarget, async () => {
    if (!isDraftValidated()) await validateDraft();
    if (!state.validation.can_start) {
      errorList.focusFirstError();
      return showToast(
        state.validation.mistakes.length
          ? "Fix the mistakes first."
          : "A fight needs heroes and monsters.",
        { isError: true },
      );
    }
    if (hasUnsavedChanges() && !(await saveDraft())) return;
    location.href = (
      await requestApi("POST", "/api/fights", { draft: state.draft, ...continuation })
    ).url;
  }),
);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type]), input[type=search], textarea");
  const shortcuts = {
    s: () => findElement("#save").click(),
    ...(!isTyping && { z: event.shiftKey ? redoChange : undoChange, y: redoChange }),
  };
  const handler =
    (event.ctrlKey || event.metaKey) &&
    !findElement("dialog[open]") &&
    shortcuts[event.key.toLowerCase()];
  if (!handler) return;
  event.preventDefault();
  handler();
});

if (pageConfig.checked.draft) state.draft = state.validatedDraft = pageConfig.checked.draft;
if (!isParty) findElement("#onward").hidden = !continuation.after;
notifySubscribers();
restoreUnsavedDraft();
