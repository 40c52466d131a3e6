// Keeps marks, notes, ratings and the unread counts the same wherever a story is shown.

// What changed since the page was loaded, by story, for the snapshots that Back brings up.
const changes = new Map();
const parts = new Map(); // the HTML of notes and ratings, by id
const unclipped = new Map(); // the note and tags that went with a star, by story
let counting;

const storyOf = (element) => element.closest("[data-story]").dataset.story;

function show(story, marks) {
  for (const element of document.querySelectorAll(`[data-story="${story}"]`)) {
    if ("read" in marks) element.toggleAttribute("data-read", marks.read);
    if ("clipped" in marks) element.toggleAttribute("data-unclipped", !marks.clipped);
    for (const [name, on] of Object.entries(marks)) {
      const button = element.querySelector(`.switches [name="${name}"]`);
      button?.setAttribute("aria-pressed", on);
      button?.setAttribute("value", on ? "0" : "1");
    }
  }
}

function change(element, marks) {
  const story = storyOf(element);
  changes.set(story, { ...changes.get(story), ...marks });
  show(story, marks);
}

async function recount() {
  const address = document.getElementById("counts")?.dataset.address;
  if (!address) return;
  counting?.abort();
  counting = new AbortController();
  try {
    const query = document.getElementById("folders") ? "?folders" : "";
    const counts = await (await fetch(address + query, { signal: counting.signal })).json();
    for (const element of document.querySelectorAll("[data-count]")) {
      element.textContent = counts[element.dataset.count] || (element.closest("#counts") ? 0 : "");
    }
  } catch {
    // The next change or page brings them up to date.
  }
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt, formData } = detail.requestConfig ?? {};
  if (!elt?.isConnected || detail.xhr.status >= 300) return;
  if (elt.matches("[data-clips]")) change(elt, { clipped: true });
  if (!elt.matches(".switches")) return;
  const name = formData.has("read") ? "read" : "clipped";
  change(elt, { [name]: formData.get(name) === "1" });
  if (name === "read") recount();
});

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target.querySelector("#show-arrivals")) recount();
  if (!detail.xhr || (target !== document.body && target.id !== "pane")) return;
  if (detail.requestConfig.verb !== "get") [changes, parts, unclipped].forEach((each) => each.clear());
  const opened = document.querySelector(".article[data-read]");
  if (opened) change(opened, { read: true });
  if (target.id === "pane") recount();
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target.matches(".note, .rating")) parts.set(target.id, target.outerHTML);
  const undo = target.id === "toasts" && target.querySelector("[name=note]")?.form.elements;
  if (undo) unclipped.set(storyOf(detail.requestConfig.elt), { note: undo.note.value, tags: undo.tags.value });
});

// A star that was taken off by a slip and put back has its note again.
document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
  if (!elt.matches(".switches") || parameters.clipped !== "1" || !unclipped.has(storyOf(elt))) return;
  Object.assign(parameters, unclipped.get(storyOf(elt)));
  unclipped.delete(storyOf(elt));
  document.getElementById("toasts").replaceChildren();
});

document.addEventListener("htmx:historyRestore", ({ detail }) => {
  if (detail.cacheMiss) return;
  for (const [id, html] of parts) {
    if (document.getElementById(id)) htmx.swap(`#${id}`, html, { swapStyle: "outerHTML" });
  }
  changes.forEach((marks, story) => show(story, marks));
  recount();
});
