// The creature import dialog and its report. It dispatches "imported" on the document.

import {
  capitalizeFirstLetter,
  createElement,
  findElement,
  requestApi,
  RequestError,
} from "../../static/common.js";
import { createOnlineSearch } from "./import_search.js";
import { formatCount, runTaskWithBusyState } from "./ui_helpers.js";

const MAX_INITIAL_ROW_COUNT = 200;
const dialog = findElement("#import");
const form = findElement("form", dialog);
const reportPanel = findElement("#import-report");
const errorAlert = findElement("[role=alert]", form);

function encodeFile(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onload = () =>
      resolve({ name: file.name, content: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new RequestError(`cannot read ${file.name}`));
  });
}

function createReportRow(creature) {
  const { name, source, problem, remarks } = creature;
  const createTitleList = (label, titles, className) =>
    titles.length ? createElement("p", { class: className }, `${label}: ${titles.join(", ")}`) : "";
  const messages = problem ? [`${source}: ${problem}`] : remarks.map(capitalizeFirstLetter);
  return createElement(
    "li",
    {},
    createElement("b", {}, name || source),
    createTitleList("Left to the GM", creature.combat_notes, ""),
    createTitleList("No effect on a fight", creature.minor_notes, "hint"),
    ...messages.map((text) => createElement("p", { class: "hint" }, text)),
    creature.preview.length
      ? createElement(
          "details",
          {},
          createElement("summary", {}, "Stat block"),
          ...creature.preview.map((line) => createElement("p", {}, line)),
        )
      : "",
  );
}

function createReportGroup(title, className, creatures, { isOpen }) {
  if (!creatures.length) return "";
  const list = createElement(
    "ul",
    { class: "plain verdicts" },
    ...creatures.slice(0, MAX_INITIAL_ROW_COUNT).map(createReportRow),
  );
  const remainingCreatures = creatures.slice(MAX_INITIAL_ROW_COUNT);
  const showMoreButton = createElement(
    "button",
    {
      class: "small quiet",
      onclick: () => {
        list.append(...remainingCreatures.map(createReportRow));
        showMoreButton.remove();
      },
    },
    `Show ${formatCount(remainingCreatures.length, "more", "more")}`,
  );
  return createElement(
    "details",
    { open: isOpen },
    createElement(
      "summary",
      {},
      `${title} `,
      createElement("span", { class: `chip ${className}` }, creatures.length.toLocaleString("en")),
    ),
    list,
    remainingCreatures.length ? showMoreButton : "",
  );
}

function renderReport({ summary, remarks, creatures, bestiary }) {
  reportPanel.replaceChildren(
    createElement("p", { class: "notice good" }, summary),
    ...remarks.map((text) => createElement("p", { class: "notice warn" }, text)),
    createReportGroup(
      "Not imported",
      "bad",
      creatures.filter((creature) => creature.problem),
      { isOpen: true },
    ),
    createReportGroup(
      "Partly left to the GM",
      "warn",
      creatures
        .filter((creature) => creature.combat_notes.length)
        .sort((first, second) => second.combat_notes.length - first.combat_notes.length),
      { isOpen: true },
    ),
    createReportGroup(
      "Fully automated",
      "good",
      creatures.filter((creature) => !creature.problem && !creature.combat_notes.length),
      { isOpen: creatures.length < 20 },
    ),
    createElement(
      "div",
      { class: "row" },
      createElement("span", { class: "hint grow" }, `Saved among your bestiaries as ${bestiary}.`),
      createElement("button", { class: "primary", "data-close": true }, "Done"),
    ),
  );
  [form.hidden, reportPanel.hidden] = [true, false];
  reportPanel.focus();
}

// Run `task` with `button` busy, and show its RequestError in the form.
function runFormTask(button, task) {
  return runTaskWithBusyState(button, async () => {
    errorAlert.hidden = true;
    try {
      await task();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      [errorAlert.textContent, errorAlert.hidden] = [capitalizeFirstLetter(error.message), false];
    }
  });
}

const onlineSearch = createOnlineSearch(form, runFormTask);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  runFormTask(findElement("button.primary", form), async () => {
    const { rules, title, files, pasted } = form.elements;
    renderReport(
      await requestApi("POST", "/api/import", {
        rules: rules.value,
        title: title.value,
        files: await Promise.all([...files.files].map(encodeFile)),
        pasted: pasted.value,
        addresses: onlineSearch.listSelectedAddresses(),
      }),
    );
    title.value = files.value = pasted.value = "";
    onlineSearch.clearResults();
    document.dispatchEvent(new Event("imported"));
  });
});

dialog.addEventListener("close", () => {
  [form.hidden, reportPanel.hidden, errorAlert.hidden] = [false, true, true];
});
