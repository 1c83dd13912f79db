// The import dialog's search of an online service. It sends a request only on a click or Enter.

import { createElement, findElement, findElements, requestApi } from "../../static/common.js";

export function createOnlineSearch(form, runFormTask) {
  const { service, query, search: searchButton, more: moreButton } = form.elements;
  const resultList = findElement("#import-search ul");
  const status = findElement("#import-search [role=status]");
  let nextPageRequest = null;

  const listSelectedAddresses = () =>
    findElements("input:checked", resultList).map((input) => input.value);

  function createMatchRow({ name, description, address }, isChecked) {
    return createElement(
      "li",
      {},
      createElement(
        "label",
        { class: "check" },
        createElement("input", { type: "checkbox", value: address, checked: isChecked }),
        createElement(
          "span",
          { class: "grow" },
          createElement("b", {}, name),
          " ",
          createElement("span", { class: "hint" }, description),
        ),
      ),
    );
  }

  async function loadPage(request) {
    const { matches, next_cursor: cursor } = await requestApi(
      "POST",
      "/api/import/search",
      request,
    );
    // Selected rows outlast a new search, so that one import can gather several searches.
    if (!request.cursor) {
      for (const row of findElements("li:not(:has(:checked))", resultList)) row.remove();
    }
    const listedAddresses = new Set(findElements("input", resultList).map((input) => input.value));
    const isOnlyMatch = matches.length === 1 && !request.cursor;
    const rows = matches
      .filter((match) => !listedAddresses.has(match.address))
      .map((match) => createMatchRow(match, isOnlyMatch));
    resultList.append(...rows);
    nextPageRequest = { ...request, cursor };
    status.textContent = matches.length
      ? "Select the monsters to import."
      : `No monster matches “${request.name}”.`;
    resultList.hidden = !resultList.children.length;
    [status.parentElement.hidden, moreButton.hidden] = [false, !cursor];
    rows[0]?.scrollIntoView({ block: "nearest" });
  }

  function clearResults() {
    resultList.replaceChildren();
    query.value = "";
    resultList.hidden = status.parentElement.hidden = true;
  }

  searchButton.addEventListener("click", () =>
    runFormTask(searchButton, () => loadPage({ service: service.value, name: query.value })),
  );
  moreButton.addEventListener("click", () =>
    runFormTask(moreButton, () => loadPage(nextPageRequest)),
  );
  query.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    searchButton.click();
  });
  return { listSelectedAddresses, clearResults };
}
