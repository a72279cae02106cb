// Logging out leaves none of a student's text in the browser. All that it holds is still unsent.

document.querySelector("form[action$='/logout']").addEventListener("submit", (event) => {
  const unsent = Object.keys(localStorage).filter((key) => key.startsWith("qtutor-"));
  const warning =
    "This browser holds text that has not reached the course. Log out and delete it? " +
    "To keep it, cancel, and open that answer or paper again.";
  if (unsent.length && !confirm(warning)) event.preventDefault();
  else unsent.forEach((key) => localStorage.removeItem(key));
});
