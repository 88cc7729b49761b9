// Suggestions as you type, and filters that apply at once. Every page also works without this.
"use strict";

document.documentElement.classList.add("scripted");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** A fetch that abandons the one before it, so that answers cannot arrive out of order. */
function latestOnly() {
  let controller;
  return (url) => {
    controller?.abort();
    controller = new AbortController();
    return fetch(url, { signal: controller.signal });
  };
}

function suggestAsYouType(input, list) {
  const get = latestOnly();
  let chosen = -1;

  function choose(place) {
    chosen = place;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function show(options) {
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    choose(-1);
  }

  function option({ id, name, kind, synonym, documents }, place) {
    const names = element("span", "", element("b", "", name), element("small", "", synonym ?? id));
    const count = element("small", "", documents.toLocaleString("en"));
    const link = element("a", "", element("span", `tag ${kind}`, kind), names, count);
    link.href = `/${kind}/${encodeURIComponent(id).replaceAll("%3A", ":")}`;
    link.tabIndex = -1;
    count.title = "Documents";
    const item = element("li", "", link);
    item.id = `suggestion-${place}`;
    item.setAttribute("role", "option");
    return item;
  }

  input.addEventListener("input", async () => {
    try {
      const response = await get(`/api/suggest?size=8&q=${encodeURIComponent(input.value)}`);
      const found = response.ok ? await response.json() : [];
      show(document.activeElement === input ? found.map(option) : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // The places run from -1, which is the text as typed.
    const places = list.children.length + 1;
    if (step) choose(((chosen + 1 + step + places) % places) - 1);
    else if (event.key === "Enter" && chosen >= 0) list.children[chosen].firstChild.click();
    else if (event.key === "Escape" && !list.hidden) show([]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => show([]));
  // Keeps the focus in the field until the click has landed.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}

/** Replaces the page's live parts and leaves the form alone, so that the focus stays where it is. */
function filterAtOnce(form) {
  const get = latestOnly();
  const main = document.querySelector("main");

  async function apply() {
    const url = new URL(location.pathname, location.origin);
    url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
    main.setAttribute("aria-busy", true);
    try {
      const response = await get(url);
      if (!response.ok) return location.assign(url);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const part of page.querySelectorAll("[data-live]")) {
        document.getElementById(part.id).replaceWith(part);
      }
      document.title = page.title;
      if (url.href !== location.href) history.pushState(null, "", url);
      shown = url.search;
      main.removeAttribute("aria-busy");
    } catch (error) {
      if (error.name !== "AbortError") location.assign(url);
    }
  }

  let shown = location.search;
  addEventListener("popstate", () => shown !== location.search && location.reload());
  addEventListener("pageshow", () => main.removeAttribute("aria-busy"));
  form.addEventListener("change", () => form.checkValidity() && apply());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
}

/** Ties the slider to the year's field. Its last step stands for all years. */
function slideYear(slider, field) {
  const describe = () => slider.setAttribute("aria-valuetext", field.value || "all years");
  const follow = () => {
    slider.value = field.value || slider.max;
    describe();
  };
  slider.addEventListener("input", () => {
    field.value = slider.value === slider.max ? "" : slider.value;
    describe();
  });
  field.addEventListener("input", follow);
  addEventListener("pageshow", follow);
  slider.hidden = false;
}

/** Novel pairs cannot be ranked by a score that needs a shared document. */
function limitScores(novel, by) {
  const limit = () => {
    for (const option of by.querySelectorAll("[data-needs-document]")) {
      option.disabled = novel.checked;
    }
    if (by.selectedOptions[0].disabled) by.value = by.querySelector("option:enabled").value;
  };
  novel.addEventListener("change", limit);
  limit();
}

suggestAsYouType(document.getElementById("search"), document.getElementById("suggestions"));
const form = document.querySelector("form.filters");
if (form) {
  const { as_of: year, novel, by } = form.elements;
  filterAtOnce(form);
  if (year) slideYear(document.getElementById("year-slider"), year);
  if (novel) limitScores(novel, by);
}
