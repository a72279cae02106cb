// The browser's copy of an answer is not left behind on a shared computer.

localStorage.removeItem(document.querySelector("[data-copy-key]").dataset.copyKey);
