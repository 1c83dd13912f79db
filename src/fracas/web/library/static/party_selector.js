// The party selector: links a saved party to an encounter, or saves its heroes as a new party.

import { findElement, requestApi, showToast } from "../../static/common.js";
import { promptForText } from "./ui_helpers.js";
import { getResolvedSheet, getSheets, getValidationRow } from "./roster.js";
import {
  copyWithField,
  copyWithoutFields,
  notifySubscribers,
  pageConfig,
  state,
  updateDraft,
} from "./store.js";

export function createPartySelector() {
  const select = findElement("#party");
  // Each sheet starts with its name, as it will in the file.
  const getResolvedHeroes = () =>
    getSheets("heroes").flatMap((_, index) =>
      getValidationRow("heroes", index).is_orphaned
        ? []
        : {
            name: undefined,
            ...copyWithField(getResolvedSheet("heroes", index), "use", undefined),
          },
    );

  async function selectParty(party) {
    const { draft } = await requestApi("POST", "/api/party-selection", {
      draft: state.draft,
      party,
    });
    updateDraft(copyWithField({ ...state.draft, heroes: draft.heroes }, "party", draft.party), {
      heroes: [],
    });
  }

  let isSelecting = false;
  select.addEventListener("change", async () => {
    isSelecting = true;
    try {
      await selectParty(select.value);
    } finally {
      isSelecting = false;
      notifySubscribers();
    }
  });

  findElement("#leave-party").addEventListener("click", () => {
    select.focus();
    updateDraft(
      copyWithField({ ...state.draft, heroes: getResolvedHeroes() }, "party", undefined),
      { heroes: [] },
    );
  });

  findElement("#keep-party").addEventListener("click", async () => {
    const title = await promptForText("Name of the party", "", "Save the party");
    if (!title) return;
    const partySheets = getResolvedHeroes().map((hero) =>
      copyWithoutFields(hero, pageConfig.per_fight_fields),
    );
    const { name } = await requestApi("POST", "/api/drafts/parties", {
      draft: { rules: pageConfig.game.id, title, heroes: partySheets },
    });
    pageConfig.parties[`../parties/${name}`] = title;
    await selectParty(`../parties/${name}`);
    select.focus();
    showToast(`Saved the party ${title}.`);
  });

  let renderedChoicesJson;
  return {
    node: findElement("#heroes"),
    input: select,
    syncView() {
      const partyFile = state.draft.party ? String(state.draft.party) : "";
      const choices = {
        "": "No saved party",
        ...(partyFile && {
          [partyFile]: pageConfig.deleted[partyFile]
            ? `${pageConfig.deleted[partyFile].title} (deleted)`
            : partyFile,
        }),
        ...pageConfig.parties,
      };
      const choicesJson = JSON.stringify(choices);
      if (choicesJson !== renderedChoicesJson) {
        renderedChoicesJson = choicesJson;
        select.replaceChildren(
          ...Object.entries(choices).map(([file, title]) => new Option(title, file)),
        );
      }
      if (!isSelecting) select.value = partyFile;
      select.hidden = select.length < 2;
      findElement("#leave-party").hidden = !partyFile || partyFile in pageConfig.deleted;
      findElement("#keep-party").hidden = Boolean(partyFile) || !getSheets("heroes").length;
    },
  };
}
