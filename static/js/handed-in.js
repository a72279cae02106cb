// The browser's copies of an answer are not left behind on a shared computer.

import { copiesOf } from "./autosave.js";

for (const key of copiesOf(document.querySelector("[data-copy-key]").dataset.copyKey)) localStorage.removeItem(key);
