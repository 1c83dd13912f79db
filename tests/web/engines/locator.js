// Evaluates to a function that returns the center of the first usable element with `role` and an
// accessible name that matches `namePattern`, or null. It scrolls that element into view.
(role, namePattern) => {
  const selectors = {
    button: "button, summary, [role=button]",
    link: "a[href]",
    textbox: "input:not([type=checkbox], [type=radio], [type=hidden]), textarea",
    heading: "h1, h2, h3",
    text: "body *:not(:has(*:not(svg, svg *)))",
  };
  const getName = (element) =>
    (element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText ?? "")
      .replace(/\s+/g, " ")
      .trim();
  if (document.body.hasAttribute("aria-busy")) return null;
  for (const element of document.querySelectorAll(selectors[role])) {
    if (element.disabled || !element.checkVisibility()) continue;
    if (!new RegExp(namePattern).test(getName(element))) continue;
    for (const block of ["nearest", "center"]) {
      element.scrollIntoView({ block, behavior: "instant" });
      const { x, y, width, height } = element.getBoundingClientRect();
      const center = [x + width / 2, y + height / 2].map(Math.round);
      if (role === "text" || element.contains(document.elementFromPoint(...center))) return center;
    }
  }
  return null;
};
