// Runs before a page's own scripts, and records its errors where they survive navigation.
{
  const recordError = (error) => {
    const errors = JSON.parse(sessionStorage.testErrors ?? "[]");
    sessionStorage.testErrors = JSON.stringify([...errors, `${error}\n${error?.stack ?? ""}`]);
  };
  const describeEvent = ({ error, message, target }) =>
    error ?? message ?? `failed to load ${target.outerHTML}`;
  addEventListener("error", (event) => recordError(describeEvent(event)), { capture: true });
  // The page's own listener, which runs later, may handle the rejection.
  addEventListener("unhandledrejection", (event) =>
    setTimeout(() => event.defaultPrevented || recordError(event.reason)),
  );
  addEventListener("securitypolicyviolation", (event) => recordError(event.violatedDirective));
  console.error = recordError;
}
