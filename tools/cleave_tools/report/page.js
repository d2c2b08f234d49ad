// The chart, the filters and the list. The list holds only the rows that have been scrolled to.

const ROWS_AT_ONCE = 100;
const BARS_AT_FIRST = 6;

const report = JSON.parse(byId("summary").textContent);
const state = { matches: [], rows: [], chosen: null };

function linkData() {
  report.reasons.forEach((reason, number) => Object.assign(reason, { number, places: 0, count: 0 }));
  report.sources.forEach((source, number) => Object.assign(source, { number, remarks: [] }));
  report.remarks.forEach((remark, number) => {
    remark.number = number;
    remark.source = report.sources[remark.source];
    remark.source.remarks.push(remark);
    remark.reasons = remark.reasons.map((index) => report.reasons[index]);
    for (const reason of remark.reasons) {
      reason.places += 1;
      reason.count += remark.count;
    }
    remark.pass = remark.reasons[0].pass;
    remark.outcome = outcomeOf(remark.reasons[0]);
    remark.place = `${remark.source.path}:${remark.line}`;
  });
}

// "open" and "closed" are refusals with and without advice.
const outcomeOf = (reason) => (reason.changed ? "changed" : reason.advice ? "open" : "closed");
const OUTCOMES = { changed: "changed", open: "left alone, with advice", closed: "nothing to gain" };

function bar(share, outcome) {
  return html("i", { class: outcome, style: `width: ${100 * share}%` });
}

function showPasses() {
  const passes = [...new Set(report.reasons.map((reason) => reason.pass))];
  const rows = passes.map((pass) => {
    const remarks = report.remarks.filter((remark) => remark.pass === pass);
    const count = (outcome) => remarks.filter((remark) => remark.outcome === outcome).length;
    byId("pass").append(html("option", { value: pass }, pass));
    return html("div", { class: "pass" },
      html("b", {}, pass),
      html("span", {}, `${grouped(count("changed"))} of ${grouped(remarks.length)} changed`),
      html("div", { class: "track" }, Object.keys(OUTCOMES).map((outcome) =>
        count(outcome) && fill(bar(count(outcome) / remarks.length, outcome),
          { title: `${grouped(count(outcome))} ${OUTCOMES[outcome]}` }, []))));
  });
  replace(byId("passes"), rows, html("ul", { class: "key" }, Object.entries(OUTCOMES).map(
    ([outcome, label]) => html("li", {}, html("i", { class: outcome }), label))));
}

function showReasons(id, reasons, byCount) {
  const size = (reason) => (byCount ? reason.count : reason.places);
  reasons.sort((a, b) => size(b) - size(a));
  const bars = reasons.map((reason) =>
    html("button", { "data-reason": reason.number, click: () => toggleReason(reason) },
      html("span", { title: reason.title }, reason.title),
      html("span", { class: "track" }, bar(size(reason) / (size(reasons[0]) || 1), outcomeOf(reason))),
      html("span", {}, byCount ? compact(reason.count) : grouped(reason.places))));
  const rest = bars.splice(bars.length > BARS_AT_FIRST + 1 ? BARS_AT_FIRST : bars.length);
  replace(byId(id), bars.length ? bars : html("p", { class: "quiet" }, "Nothing."),
    rest.length && html("details", {}, html("summary", {}, `${rest.length} more`), rest));
  fill(byId("reason"), {}, reasons.map((it) => html("option", { value: it.number }, it.title)));
}

function showOverview() {
  const changes = report.remarks.filter((remark) => remark.outcome === "changed").length;
  document.title = `cleave: ${report.title}`;
  replace(byId("title"), report.title);
  replace(byId("totals"), [counted(changes, "change"),
    counted(report.remarks.length - changes, "refusal"),
    counted(report.sources.length, "source file"),
    report.profile ? "hottest first" : "no profile"].join(" · "));
  replace(byId("problems"), report.problems.length && html("details", { class: "notice" },
    html("summary", {}, `${counted(report.problems.length, "problem")} with the input`),
    report.problems.map((text) => html("p", {}, text))));
  if (report.profile) byId("refusals-heading").append(", by times run");
  showPasses();
  showReasons("changes", report.reasons.filter((reason) => reason.changed && !reason.aside), false);
  showReasons("refusals", report.reasons.filter((reason) => !reason.changed), report.profile);
}

function toggleReason(reason) {
  const value = String(reason.number);
  byId("reason").value = byId("reason").value === value ? "" : value;
  byId("outcome").value = byId("pass").value = "";
  applyFilters();
}

function searchText(remark) {
  remark.search ??= [remark.place, ...remark.in, remark.text,
    ...remark.reasons.map((reason) => reason.title)].join("\n").toLowerCase();
  return remark.search;
}

// Chooses WANTED if it passes them, and otherwise the first remark that does.
function applyFilters(wanted = state.chosen) {
  const [outcome, pass, reason] = ["outcome", "pass", "reason"].map((id) => byId(id).value);
  const outcomes = outcome === "refused" ? ["open", "closed"] : [outcome];
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  state.matches = report.remarks.filter((remark) =>
    (!outcome || outcomes.includes(remark.outcome)) && (!pass || remark.pass === pass) &&
    (!reason || remark.reasons.includes(report.reasons[reason])) &&
    words.every((word) => searchText(remark).includes(word)));
  for (const button of document.querySelectorAll("[data-reason]"))
    button.setAttribute("aria-pressed", button.dataset.reason === reason);
  byId("matches").value = `${grouped(state.matches.length)} of ${counted(report.remarks.length, "remark")}`;
  showRows(0);
  choose(state.matches.includes(wanted) ? wanted : state.matches[0]);
}

function row(remark, position) {
  const attributes = { id: `remark-${remark.number}`, role: "option", class: remark.outcome,
    "aria-posinset": position + 1, "aria-setsize": state.matches.length,
    "aria-selected": remark === state.chosen, click: () => {
      choose(remark);
      byId("detail").querySelector("h2").scrollIntoView({ block: "nearest" });
    } };
  return html("li", attributes,
    html("b", {}, remark.reasons[0].title),
    html("span", {}, report.profile ? `${compact(remark.count)}×` : remark.pass),
    html("span", { class: "where", title: remark.place },
      `${remark.place.split("/").slice(-2).join("/")} · ${remark.in[0]}`));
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
    choose(other);
    byId("detail").querySelector("[aria-current]").focus({ preventScroll: true });
  });
  markRow(remark);
}

function moveInList(event) {
  const far = state.matches.length;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: far, Home: -far }[event.key];
  if (!step || (event.target.id === "search" && Math.abs(step) !== 1)) return;
  event.preventDefault();
  choose(state.matches[Math.min(Math.max(state.matches.indexOf(state.chosen) + step, 0), far - 1)]);
}

function listen() {
  fill(byId("filters"), {
    input: () => applyFilters(),
    submit: (event) => event.preventDefault(),
    // The event comes before the fields are cleared.
    reset: () => setTimeout(applyFilters),
  }, []);
  fill(byId("list"), { keydown: moveInList, scroll: extendRows }, []);
  byId("search").addEventListener("keydown", moveInList);
  // A picture is drawn for the width that it has.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) choose(state.chosen);
    width = innerWidth;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.id === "search" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    byId("search").focus();
  });
}

linkData();
showOverview();
listen();
applyFilters();
