// The creature picker: searches the bestiaries and adds the selected creature to a roster.

import { createElement, findElement, findElements, requestApi } from "../../static/common.js";
import { createIcon, formatCount, setText } from "./ui_helpers.js";
import { formatSheetSummary } from "./sheet_forms.js";
import { pageConfig, state } from "./store.js";

const isHeroListed = (name) =>
  (state.draft.heroes ?? []).some(
    (sheet, index) =>
      (sheet.name ?? state.validation.rows.heroes[index]?.inherited.name ?? sheet.use) === name,
  );

export function initCreaturePicker(listKey, container, addCreature) {
  const toggleButton = findElement("button.find", container);
  const panel = findElement(".picker", container);
  const input = findElement("input", panel);
  const resultList = findElement("ul", panel);
  const statusLine = findElement("[role=status]", panel);
  const isForHeroes = listKey === "heroes";
  let abortController, pendingSearch;

  // Scroll by the height of the new card, so that the result list stays under the pointer.
  function selectCreature(name, sheet) {
    if (isForHeroes && isHeroListed(name)) {
      setText(statusLine, `${name} is already among the heroes. For a second, use Duplicate.`);
      return;
    }
    const previousTop = panel.getBoundingClientRect().top;
    addCreature(sheet);
    scrollBy(0, panel.getBoundingClientRect().top - previousTop);
    setText(statusLine, `Added ${name}.`);
  }

  const createResultRow = ({ name, heading, source, sheet }) =>
    createElement(
      "li",
      {},
      createElement(
        "button",
        { class: "quiet", onclick: () => selectCreature(name, sheet) },
        createIcon("plus"),
        createElement(
          "span",
          { class: "grow" },
          createElement("b", {}, name, createElement("small", {}, ` ${heading}`)),
          createElement(
            "span",
            { class: "hint" },
            formatSheetSummary(isForHeroes ? "hero" : "monster", sheet),
          ),
        ),
        createElement("span", { class: "chip" }, source),
      ),
    );

  function searchCreatures() {
    abortController?.abort();
    abortController = new AbortController();
    const query = new URLSearchParams({ search: input.value, heroes: isForHeroes });
    if (!resultList.children.length) setText(statusLine, "Searching…");
    pendingSearch = requestApi(
      "GET",
      `/api/games/${pageConfig.game.id}/creatures?${query}`,
      undefined,
      abortController,
    ).then(({ total, creatures }) => {
      resultList.replaceChildren(...creatures.map(createResultRow));
      const prefix = total > creatures.length ? `The first ${creatures.length} of ` : "";
      setText(
        statusLine,
        total
          ? `${prefix}${formatCount(total, "creature")}.`
          : "Nobody by that name. Import a bestiary, or make a new one.",
      );
    });
  }

  function setPickerOpen(isOpen) {
    [panel.hidden, toggleButton.ariaExpanded] = [!isOpen, isOpen];
    (isOpen ? input : toggleButton).focus();
    if (isOpen) searchCreatures();
  }

  toggleButton.addEventListener("click", () => setPickerOpen(panel.hidden));
  input.addEventListener("input", searchCreatures);
  document.addEventListener("imported", () => panel.hidden || searchCreatures());
  panel.addEventListener("keydown", async (event) => {
    const focusTargets = [input, ...findElements("button", resultList)];
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offset) {
      event.preventDefault();
      focusTargets[focusTargets.indexOf(event.target) + offset]?.focus();
    } else if (event.key === "Escape") {
      setPickerOpen(false);
    } else if (event.key === "Enter" && event.target === input) {
      await pendingSearch;
      findElement("button", resultList)?.click();
    }
  });
}
