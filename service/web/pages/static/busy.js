// Shows that a submitted form is being worked on.
const bar = document.querySelector("form progress");
bar.closest("form").addEventListener("submit", () => (bar.hidden = false));
addEventListener("pageshow", () => (bar.hidden = true));
