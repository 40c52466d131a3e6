// What every page needs: tokens on requests, a Back that tells the truth, theme, zone and menus.

const root = document.documentElement;
const page = () => document.getElementById("page");
const on = (name, handle) => document.addEventListener(name, handle);

function remember(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

// Back shows htmx's snapshot of a page, with its scroll position and all that it had loaded.
// After a change, or in another reader's hands, the page is fetched afresh instead.
function forgetSnapshots() {
  sessionStorage.removeItem("htmx-history-cache");
}

// A browser keeps whole pages for Back, too. One reader's must not come up after they signed out.
function noteReader() {
  remember("reader", page().dataset.reader);
}

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || document.cookie.split("; ").includes(`reader=${page().dataset.reader}`)) return;
  page().hidden = true;
  location.reload();
});

function showUnreachable({ target }) {
  if (target.closest(".dateline, #arrivals")) return; // It asks by itself, and will ask again.
  const notice = document.createElement("p");
  notice.className = "notice error";
  notice.textContent = page().dataset.unreachable;
  document.getElementById("toasts").replaceChildren(notice);
}

// On a phone the rows of links scroll sideways, and the chosen one may be out of sight.
function revealChosenLinks() {
  for (const link of document.querySelectorAll(":is(.sections, .category-bar, .tabs) > [aria-current]")) {
    const row = link.parentElement;
    const offset = link.getBoundingClientRect().left - row.getBoundingClientRect().left;
    row.scrollLeft += offset - (row.clientWidth - link.offsetWidth) / 2;
  }
}

on("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get") detail.headers["X-CSRFToken"] = page().dataset.csrf;
});
on("htmx:afterRequest", ({ detail }) => {
  const { verb, elt } = detail.requestConfig;
  // marks.js carries these small changes into the snapshots, so that the reader keeps their place.
  if (verb === "get" || elt.matches(".switches, .rating, [data-clips]")) return;
  forgetSnapshots();
  htmx.trigger(document.body, "somethingChanged");
});
// A form that comes back to its own page is not a step that Back should have to take.
on("htmx:beforeHistoryUpdate", ({ detail }) => {
  if (detail.history.path === location.pathname + location.search) detail.history.type = "replace";
});
on("htmx:beforeHistorySave", () => {
  document.querySelector(".menu[open]")?.removeAttribute("open");
  document.getElementById("toasts").replaceChildren();
});
on("htmx:afterSettle", ({ target }) => {
  if (target !== document.body) return;
  root.lang = page().lang;
  noteReader();
  revealChosenLinks();
});
on("htmx:sendError", showUnreachable);
on("htmx:responseError", showUnreachable);
on("htmx:historyCacheMissLoadError", () => location.reload());

on("click", ({ target }) => {
  if (!target.closest(".menu")) document.querySelector(".menu[open]")?.removeAttribute("open");
  document.querySelector("#toasts .error")?.remove();
  if (target.closest("[data-switch-theme]")) {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = wanted === system ? "" : wanted;
    remember("theme", root.dataset.theme);
  }
});

forgetSnapshots();
noteReader();
revealChosenLinks();
remember("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
navigator.serviceWorker?.register(page().dataset.worker).catch(() => {});
