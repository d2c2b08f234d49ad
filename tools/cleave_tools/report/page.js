// The filters and the list. The list holds only the rows that have been scrolled to.

const ROWS_AT_ONCE = 100;

const report = JSON.parse(byId("summary").textContent);
const state = { matches: [], rows: [], chosen: null };

function linkData() {
  for (const reason of report.reasons) reason.remarks = [];
  report.sources.forEach((source, number) => Object.assign(source, { number, remarks: [] }));
  report.remarks.forEach((remark, number) => {
    remark.number = number;
    remark.source = report.sources[remark.source];
    remark.source.remarks.push(remark);
    remark.reasons = remark.reasons.map((index) => report.reasons[index]);
    for (const reason of remark.reasons) reason.remarks.push(remark);
    remark.pass = remark.reasons[0].pass;
    remark.outcome = outcomeOf(remark.reasons[0]);
    remark.place = `${remark.source.path}:${remark.line}`;
    remark.shortPlace = remark.place.split("/").slice(-2).join("/");
  });
  giveAddresses(report.remarks);
}

function toggleFilter(id, value) {
  const wasSet = byId(id).value === value;
  for (const other of ["outcome", "pass", "reason"]) byId(other).value = "";
  byId(id).value = wasSet ? "" : value;
  applyFilters();
  writeAddress(state.chosen);
}

function searchText(remark) {
  remark.search ??= [remark.place, ...remark.in, remark.text, remark.whyScalar,
    ...remark.reasons.map((reason) => reason.title)].join("\n").toLowerCase();
  return remark.search;
}

// Minor refusals pass only a filter that has been set, or as the one that is WANTED.
function findMatches(wanted) {
  const [search, outcome, pass, reason] = FILTERS.map((id) => byId(id).value);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length && !outcome && !pass && !reason) {
    const major = report.remarks.filter((remark) => !remark.reasons[0].minor || remark === wanted);
    return major.length ? major : report.remarks;
  }
  const outcomes = outcome === "refused" ? ["open", "closed"] : [outcome];
  return report.remarks.filter((remark) =>
    (!outcome || outcomes.includes(remark.outcome)) && (!pass || remark.pass === pass) &&
    (!reason || remark.reasons.some((it) => it.id === reason)) &&
    words.every((word) => searchText(remark).includes(word)));
}

// Chooses WANTED if it passes them, and otherwise the first remark that does.
function applyFilters(wanted = state.chosen) {
  state.matches = findMatches(wanted);
  for (const id of ["pass", "reason"]) {
    for (const button of document.querySelectorAll(`[data-${id}]`))
      button.setAttribute("aria-pressed", button.dataset[id] === byId(id).value);
  }
  const [shown, all] = [state.matches.length, report.remarks.length];
  byId("matches").value = `${grouped(shown)} of ${counted(all, "remark")}`;
  replace(byId("minor"), shown < all && FILTERS.every((id) => !byId(id).value.trim()) &&
    `Any filter also searches ${counted(all - shown, "minor refusal")}.`);
  showRows(0);
  choose(state.matches.includes(wanted) ? wanted : state.matches[0]);
}

// The reason that the list is filtered by comes first.
function rowTitle(remark) {
  const isAsked = (reason) => reason.id === byId("reason").value;
  const reasons = remark.reasons.filter((reason, index) => !index || !reason.aside);
  return reasons.sort((a, b) => isAsked(b) - isAsked(a))
    .map((reason, index) => (index ? reason.title.toLowerCase() : reason.title)).join(", ");
}

function heat(remark) {
  if (report.samples) return remark.samples ? share(remark.samples, report) : "";
  return report.profile ? `${compact(remark.count)}×` : remark.pass;
}

function row(remark, position) {
  const attributes = { id: `remark-${remark.number}`, role: "option", class: remark.outcome,
    "aria-posinset": position + 1, "aria-setsize": state.matches.length,
    "aria-selected": remark === state.chosen, click: () => visit(remark) };
  return html("li", attributes,
    html("b", { title: rowTitle(remark) }, rowTitle(remark)),
    html("span", {}, heat(remark)),
    html("span", { class: "where", title: remark.place }, `${remark.shortPlace} · ${remark.holder}`));
}

// Adds the rows of the matches from FIRST up to END, at the top of the list or at its end.
function addRows(first, end, side) {
  byId("list")[side](...state.matches.slice(first, end).map((it, index) => row(it, first + index)));
}

function showRows(position) {
  state.rows = [Math.max(position - ROWS_AT_ONCE, 0), position + ROWS_AT_ONCE];
  replace(byId("list")).scrollTop = 0;
  addRows(...state.rows, "append");
}

function extendRows() {
  const list = byId("list");
  const [first, end] = state.rows;
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight && end < state.matches.length) {
    state.rows[1] += ROWS_AT_ONCE;
    addRows(end, state.rows[1], "append");
  } else if (list.scrollTop < list.clientHeight && first > 0) {
    const below = list.scrollHeight - list.scrollTop;
    state.rows[0] = Math.max(first - ROWS_AT_ONCE, 0);
    addRows(state.rows[0], first, "prepend");
    list.scrollTop = list.scrollHeight - below;
  }
}

function markRow(remark) {
  const list = byId("list");
  const position = state.matches.indexOf(remark);
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  list.removeAttribute("aria-activedescendant");
  if (position < 0) return;
  if (position < state.rows[0] || position >= state.rows[1]) showRows(position);
  const item = byId(`remark-${remark.number}`);
  item.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", item.id);
  const bottom = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), item.offsetTop);
}

function choose(remark) {
  state.chosen = remark;
  showDetail(remark, report, (other) => {
    visit(other);
    byId("detail").querySelector("[aria-current]").focus({ preventScroll: true });
  });
  markRow(remark);
}

// With the charts just off the top, the window has room for both the row and the heading.
function reveal() {
  const isOnScreen = (element) => {
    const { top, bottom } = element?.getBoundingClientRect() ?? { top: 0, bottom: 0 };
    return top >= 0 && bottom <= innerHeight;
  };
  if (["#detail header", "#list [aria-selected=true]"].every((it) => isOnScreen(document.querySelector(it))))
    return;
  scrollBy(0, byId("chart").getBoundingClientRect().bottom);
}

// Chooses REMARK, and clears the filters if they would hide its row.
function show(remark) {
  if (state.matches.includes(remark)) {
    choose(remark);
  } else {
    for (const id of FILTERS) byId(id).value = "";
    applyFilters(remark);
  }
  reveal();
}

function visit(remark) {
  show(remark);
  writeAddress(remark);
}

function followAddress() {
  const address = readAddress();
  const wanted = report.remarks.find((remark) => remark.address === address);
  applyFilters(wanted ?? null);
  if (wanted) {
    show(wanted);
  } else if (address) {
    byId("detail").prepend(html("p", { class: "notice" }, `This report has no remark at ${address}.`));
  }
}

function stepOf(event) {
  const far = state.matches.length;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: far, Home: -far }[event.key];
  return event.target.id === "search" && Math.abs(step) !== 1 ? 0 : step;
}

const listKeys = {
  keydown(event) {
    if (!stepOf(event) || !state.matches.length) return;
    event.preventDefault();
    const position = state.matches.indexOf(state.chosen) + stepOf(event);
    show(state.matches[Math.min(Math.max(position, 0), state.matches.length - 1)]);
  },
  // Browsers limit how often the address may change, and a key that is held would pass that.
  keyup(event) {
    if (stepOf(event)) writeAddress(state.chosen, "keys");
  },
};

function listen() {
  const refilter = (cause) => {
    applyFilters();
    writeAddress(state.chosen, cause);
  };
  fill(byId("filters"), {
    input: (event) => refilter(event.target.id === "search" ? "typing" : null),
    submit: (event) => event.preventDefault(),
    // The event comes before the fields are cleared.
    reset: () => setTimeout(refilter),
  }, []);
  fill(byId("list"), { ...listKeys, scroll: extendRows }, []);
  fill(byId("search"), listKeys, []);
  fill(byId("skip"), { click: () => byId("list").focus() }, []);
  history.scrollRestoration = "manual";
  addEventListener("popstate", followAddress);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.id === "search" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    byId("search").focus();
  });
}

linkData();
showOverview(report, toggleFilter, visit);
listen();
followAddress();
