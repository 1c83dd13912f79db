// The "Tune to…" form: finds and applies the count, HP or damage that gives a target rate.

import {
  capitalizeFirstLetter,
  createElement,
  findElement,
  requestApi,
  RequestError,
  showToast,
} from "../../static/common.js";
import { formatValue } from "./controls.js";
import { createReportLink, getSimulationKey } from "./odds_panel.js";
import { getResolvedSheet, getSheets } from "./roster.js";
import { copyWithField, isDraftValidated, state, undoChange, updateDraft } from "./store.js";

const TUNABLE_FIELD_LABELS = { count: "count", hp: "HP", damage: "damage" };
const DEFAULT_TARGET_RATES = { win: "85", death: "10" };

// Convert a fraction such as 0.8 to a percentage. "0.8%" is left as it is.
function convertToPercent(text) {
  const number = Number(text.replace(",", "."));
  return number > 0 && number < 1 ? String(Number((number * 100).toPrecision(10))) : text;
}

export function createTuningForm() {
  const form = findElement("#tune");
  const { goal: goalSelect, rate: rateInput, vary: parameterSelect } = form.elements;
  const resultPanel = findElement(".found", form);
  let abortController, requestedKey, renderedNamesKey;

  function clearResult() {
    abortController?.abort();
    resultPanel.replaceChildren();
  }

  function applyTunedDraft(draft) {
    const { title, note } = state.draft;
    parameterSelect.focus();
    updateDraft(copyWithField(copyWithField(draft, "title", title), "note", note), {});
    showToast("Applied.", { action: { label: "Undo", onClick: undoChange } });
  }

  goalSelect.addEventListener("change", () => {
    rateInput.value = DEFAULT_TARGET_RATES[goalSelect.value];
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clearResult();
    const percent = convertToPercent(rateInput.value);
    // Keep the sign below 1%, so that the next submission does not read a fraction.
    rateInput.value = Number(percent) < 1 ? `${percent}%` : percent;
    const { words: parameterLabel } = parameterSelect.selectedOptions[0].dataset;
    [abortController, requestedKey] = [new AbortController(), getSimulationKey(state.draft)];
    resultPanel.append(
      createElement(
        "p",
        { class: "row muted" },
        createElement("span", { class: "grow" }, "Trying values…"),
        createElement("button", { type: "button", class: "small", onclick: clearResult }, "Stop"),
      ),
    );
    try {
      const requestBody = {
        draft: state.draft,
        vary: parameterSelect.value,
        [goalSelect.value]: `${rateInput.value.replace("%", "")}%`,
      };
      const result = await requestApi("POST", "/api/tune", requestBody, abortController);
      resultPanel.replaceChildren(
        createElement(
          "p",
          {},
          result.summary.replaceAll(result.vary, () => parameterLabel),
        ),
        ...result.edits.slice(0, 8).map((edit) => createElement("p", { class: "hint" }, edit)),
        createElement(
          "p",
          { class: "row hint" },
          createElement(
            "button",
            {
              type: "button",
              class: "small primary",
              hidden: !result.changes_it,
              onclick: () => applyTunedDraft(result.draft),
            },
            result.reached ? "Apply" : "Apply the nearest",
          ),
          createElement("span", { class: "grow" }),
          createReportLink(result.report, "Every value tried"),
        ),
      );
      resultPanel.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      resultPanel.replaceChildren(
        createElement("p", { class: "notice bad lines" }, capitalizeFirstLetter(error.message)),
      );
    }
  });

  function createParameterOption(value, parameterLabel) {
    return createElement("option", { value, "data-words": parameterLabel }, `By ${parameterLabel}`);
  }

  return {
    syncView() {
      if (getSimulationKey(state.draft) !== requestedKey) clearResult();
      if (!isDraftValidated()) return;
      form.hidden = !state.validation.can_simulate;
      const names = [
        ...new Set(
          getSheets("monsters").map((_, index) =>
            formatValue(getResolvedSheet("monsters", index).name).trim(),
          ),
        ),
      ];
      const namesKey = names.join("\n");
      if (namesKey === renderedNamesKey) return;
      renderedNamesKey = namesKey;
      const previousValue = parameterSelect.value;
      parameterSelect.replaceChildren(
        createParameterOption("monsters.hp", "monster HP"),
        createParameterOption("monsters.damage", "monster damage"),
        ...names.flatMap((name) =>
          Object.entries(TUNABLE_FIELD_LABELS).map(([key, label]) =>
            createParameterOption(`${name}.${key}`, `${name} ${label}`),
          ),
        ),
      );
      if ([...parameterSelect.options].some(({ value }) => value === previousValue)) {
        parameterSelect.value = previousValue;
      }
    },
  };
}
