// The odds panel: a quick simulation after each change of the draft, followed by a full one.

import {
  capitalizeFirstLetter,
  createElement,
  findElement,
  requestApi,
  RequestError,
} from "../../static/common.js";
import { createIcon, formatCount, setText } from "./ui_helpers.js";
import { getSheets } from "./roster.js";
import { bindField, draftBinding, isDraftValidated, state } from "./store.js";

const METRIC_LABELS = {
  down: "A hero falls",
  lost: "A hero is lost",
  rounds: "Rounds",
  hp_left: "HP left",
};
// Lets a further edit abort the full simulation before it starts.
const FULL_SIMULATION_DELAY_MS = 350;

// Return a key that is equal for drafts that differ only in fields that cannot affect the odds.
// The fingerprint covers the files that the draft refers to.
export const getSimulationKey = ({ title, note, ...simulatedFields }) =>
  JSON.stringify([simulatedFields, state.validation.fingerprint]);

export const createReportLink = (href, text) =>
  createElement("a", { href, target: "_blank" }, createIcon("chart"), ` ${text}`);

function createMeter(probability, [low, high] = [probability, probability]) {
  return createElement("span", {
    class: "meter",
    "aria-hidden": "true",
    style: `--share: ${probability}; --low: ${low}; --high: ${high}`,
  });
}

// A radio button per targeting style, beside its odds. Selecting one edits the draft.
function createTargetingSelector(results, selectedStyle) {
  if (!results.length) return "";
  const rows = results.map(({ name, win: winRate, shown: winText }) =>
    createElement(
      "li",
      {},
      createElement(
        "label",
        {},
        createElement("input", {
          type: "radio",
          name: "odds-targeting",
          value: name,
          checked: name === selectedStyle,
          onchange: () => bindField(draftBinding, "targeting").set(name),
        }),
        capitalizeFirstLetter(name),
      ),
      createMeter(winRate),
      createElement("span", {}, winText),
    ),
  );
  const heading = "Wins, by how you pick the monsters' targets";
  return createElement(
    "div",
    { role: "radiogroup", "aria-label": heading },
    createElement("p", { class: "hint" }, heading),
    createElement("ul", { class: "plain styles" }, ...rows),
  );
}

function getUnavailableReason() {
  const emptyLists = ["heroes", "monsters"].filter((listKey) => !getSheets(listKey).length);
  if (state.validation.mistakes.length) return "The odds return once the mistakes are fixed.";
  if (!state.validation.can_start) {
    return `Add some ${emptyLists.join(" and ")}, and their odds appear here as you build.`;
  }
  return "The fight can start as it is. For its odds, the sheets need a little more.";
}

export function createOddsPanel() {
  const [panel, summaryLink] = [findElement("#odds .outlook"), findElement("#glance")];
  const liveRegion = findElement("#odds").appendChild(
    createElement("p", { class: "unseen", role: "status" }),
  );
  let requestedKey, abortController;
  // A quick simulation has no range, so the selector keeps these rows until the full one ends.
  let pendingTargetingRows = [];

  function showMessage(text) {
    panel.replaceChildren(
      createElement("p", { class: "muted lines" }, capitalizeFirstLetter(text)),
    );
    panel.ariaBusy = null;
    const { mistakes: errors, can_start: canStart } = state.validation;
    setText(
      summaryLink,
      errors.length
        ? `${formatCount(errors.length, "mistake")} to fix`
        : canStart
          ? "The odds need a little more"
          : "Add heroes and monsters for the odds",
    );
    setText(liveRegion, summaryLink.textContent);
    summaryLink.href = findElement("#todo").hidden ? "#odds" : "#todo";
  }

  function renderOdds(
    {
      summary,
      win: winRate,
      win_interval: winInterval,
      figures,
      fights: fightCount,
      by_tactics: tacticsResults,
      by_monster_tactics: targetingResults,
      targeting: selectedStyle,
      complete: isComplete,
      small_print: caveats,
      report: reportUrl,
    },
    { isQuick },
  ) {
    const wasOpen = findElement("details", panel)?.open;
    const hadSelectorFocus = document.activeElement.name === "odds-targeting";
    if (!isQuick) {
      pendingTargetingRows = targetingResults.map(({ name }) => ({ name, win: 0, shown: "…" }));
    }
    const margin = Math.max(0.1, (winInterval[1] - winInterval[0]) * 50);
    const tacticsRows = tacticsResults.map((result) =>
      createElement(
        "li",
        {},
        createElement("span", {}, capitalizeFirstLetter(result.name)),
        createMeter(result.win),
        createElement("span", {}, result.shown),
      ),
    );
    panel.replaceChildren(
      createElement(
        "p",
        { class: "headline" },
        margin > 5 ? "about " : "",
        createElement("b", {}, figures.win),
        isComplete ? " to win" : " to win, with rules left out",
      ),
      createMeter(winRate, winInterval),
      createElement("p", { class: "answer" }, summary),
      ...state.validation.remarks.map((warning) => createElement("p", { class: "hint" }, warning)),
      createElement(
        "dl",
        {},
        ...Object.entries(METRIC_LABELS).map(([key, label]) =>
          createElement(
            "div",
            {},
            createElement("dt", {}, label),
            createElement("dd", {}, figures[key]),
          ),
        ),
      ),
      createTargetingSelector(isQuick ? pendingTargetingRows : targetingResults, selectedStyle),
      createElement(
        "details",
        { open: wasOpen },
        createElement(
          "summary",
          { class: "hint" },
          caveats.length ? "Other tactics, and what is left out" : "Other tactics",
        ),
        createElement("ul", { class: "plain styles" }, ...tacticsRows),
        ...caveats.map((caveat) => createElement("p", { class: "hint" }, caveat)),
      ),
      createElement(
        "p",
        { class: "row hint" },
        createElement(
          "span",
          { class: "grow" },
          `${formatCount(fightCount, "fight")}, ${isQuick ? "and counting…" : `±${margin.toFixed(margin < 2 ? 1 : 0)} points`}`,
        ),
        isQuick ? "" : createReportLink(reportUrl, "Full report"),
      ),
    );
    if (hadSelectorFocus) findElement("input:checked", panel)?.focus();
    panel.ariaBusy = null;
    summaryLink.replaceChildren(
      margin > 5 ? "about " : "",
      createElement("b", {}, figures.win),
      " to win",
      createMeter(winRate),
      `a hero lost in ${figures.lost}${isComplete ? "" : "; rules left out"}`,
    );
    summaryLink.href = "#odds";
    if (!isQuick) setText(liveRegion, summary);
  }

  async function fetchOdds(draft, { signal }) {
    try {
      renderOdds(await requestApi("POST", "/api/odds", { draft, quick: true }, { signal }), {
        isQuick: true,
      });
      await new Promise((resolve) => setTimeout(resolve, FULL_SIMULATION_DELAY_MS));
      renderOdds(await requestApi("POST", "/api/odds", { draft }, { signal }), { isQuick: false });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      showMessage(error.message);
      requestedKey = null;
    }
  }

  return {
    syncView() {
      if (getSimulationKey(state.draft) === requestedKey) return;
      abortController?.abort();
      [requestedKey, panel.ariaBusy] = [null, "true"];
      if (!isDraftValidated()) return;
      requestedKey = getSimulationKey(state.draft);
      if (!state.validation.can_simulate) return showMessage(getUnavailableReason());
      if (!findElement(".headline", panel)) {
        panel.replaceChildren(createElement("p", { class: "muted" }, "Playing it out…"));
      }
      abortController = new AbortController();
      fetchOdds(state.draft, abortController);
    },
  };
}
