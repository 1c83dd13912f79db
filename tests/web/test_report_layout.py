"""Tests of the HTML reports' layout on a phone."""

import fracas

LIST_BROKEN_WORDS_SCRIPT = """() => [...document.querySelectorAll("tbody th")].flatMap((cell) => {
  const node = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
  return [...node.data.matchAll(/[^\\s-]+/g)].filter((match) => {
    const range = new Range();
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    return range.getClientRects().length > 1;
  }).map((match) => match[0]);
})"""


def test_row_labels_do_not_break_inside_words(browser):
    encounter = fracas.load("sample:ferry-raid")
    settings = {"Thief.count": "2..3", "tactics": ["plain", "cautious"]}
    with browser.new_page(viewport={"width": 375, "height": 700}) as page:
        for results in (
            fracas.compare(encounter, settings, fights=30, seed=1, jobs=1),
            fracas.simulate(encounter, 10, seed=1, jobs=1, by_tactics=True),
        ):
            page.set_content(fracas.to_html(results))
            assert page.evaluate(LIST_BROKEN_WORDS_SCRIPT) == []
            assert page.evaluate("document.documentElement.scrollWidth") == 375
