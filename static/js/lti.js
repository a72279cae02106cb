// Hands control back to the platform whose frame or window this is.

document.querySelector("form[data-sends-itself]")?.submit();

const close = document.querySelector("[data-closes]");
// The message holds nothing private, and the platform's own origin is not known.
close?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
if (close) close.hidden = false;
