// Moving through stories: the keyboard, and the pane beside the list.

const one = (selector) => document.querySelector(selector);
const current = () => one(".story.current");
// The article on show, else the story that the keyboard is on.
const inHand = () => one(".article") ?? current();
let wanted = 0; // a step that waits for the next part of the list
let trail = []; // the addresses in the list from which an article's own page was opened

function choose(story) {
  current()?.classList.remove("current");
  story?.classList.add("current");
}

function noteTrail(link) {
  const isStory = (each) => each.pathname === each.closest("[data-story]")?.dataset.address;
  const links = isStory(link) ? [...document.querySelectorAll("main a")].filter(isStory) : [];
  trail = [...new Set(links.map((each) => each.pathname))];
}

function offerNextStory() {
  const place = trail.indexOf(one(".article")?.dataset.address);
  if (place >= 0 && trail[place + 1]) one("#next-story")?.setAttribute("href", trail[place + 1]);
}

function step(direction) {
  if (direction > 0) one("#next-story[href]")?.click();
  const stories = [...document.querySelectorAll(".story")];
  const story = stories[current() ? stories.indexOf(current()) + direction : 0];
  if (!story) {
    if (direction > 0 && one(".more")) {
      wanted = direction;
      one(".more").scrollIntoView({ block: "nearest" });
    }
    return;
  }
  choose(story);
  story.scrollIntoView({ block: "nearest" });
  const link = story.querySelector(".story-title a");
  if (one("#pane")) link.click();
  else link.focus({ preventScroll: true });
}

const showShortcuts = () => one("#shortcuts").showModal();
const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  o: () => current()?.querySelector(".story-title a").click(),
  m: () => inHand()?.querySelector('.switches [name="read"]')?.click(),
  s: () => inHand()?.querySelector('.switches [name="clipped"]')?.click(),
  v: () => inHand() && window.open(inHand().dataset.original, "_blank", "noopener,noreferrer"),
  A: () => one("#mark-all")?.requestSubmit(),
  "/": () => (one('main input[type="search"]') ?? one("#quick-search")).select(),
  "?": showShortcuts,
  "？": showShortcuts,
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") one(".menu[open]")?.removeAttribute("open");
  const typing = event.isComposing || event.target.closest("input, textarea, select, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});

// This listens first, so that it can keep a click from htmx.
document.addEventListener("click", (event) => {
  const { target } = event;
  const opener = target.closest('[hx-target="#pane"]');
  if (opener && (event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.stopPropagation(); // The browser opens its own page in a new tab.
  } else if (target.closest("[data-close-pane]")) {
    event.preventDefault();
    event.stopPropagation();
    closePane(target.closest("a").getAttribute("href"));
  } else if (target.closest("[data-step]")) {
    step(Number(target.closest("[data-step]").dataset.step));
  } else if (target.closest("[data-show-shortcuts]")) {
    showShortcuts();
  } else if (opener) {
    choose(opener.closest(".story"));
  } else if (target.closest("a:not(#next-story)")) {
    noteTrail(target.closest("a"));
  }
}, true);

// The list is still there, under the article, so nothing needs fetching.
function closePane(address) {
  history.pushState({ htmx: true }, "", address);
  sessionStorage.setItem("htmx-current-path-for-history", address);
  one("#pane").replaceChildren();
  current()?.querySelector(".story-title a").focus();
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "pane") {
    target.scrollTop = 0;
    target.focus({ preventScroll: true });
  } else if (target === document.body) {
    wanted = 0;
    offerNextStory();
    const folders = one("#folders");
    const chosen = folders?.querySelector("[aria-current]");
    if (chosen) folders.scrollTop = chosen.offsetTop - folders.clientHeight / 2;
  } else if (wanted && target.matches(".story")) {
    const direction = wanted;
    wanted = 0;
    setTimeout(() => step(direction)); // once htmx has wired up the new rows
  }
});

// A snapshot is taken after the click, so the row that it marks may not be the article's.
document.addEventListener("htmx:historyRestore", () => {
  const story = one("#pane .article")?.dataset.story;
  if (story) choose(one(`.story[data-story="${story}"]`));
});

// With nothing on show to disturb, new stories need no click.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "arrivals" && !one(".story, .article, .marked")) one("#show-arrivals")?.click();
});
