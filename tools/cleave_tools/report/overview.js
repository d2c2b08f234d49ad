// The totals and the charts. Each bar sets a filter of the list, or chooses a remark.

const BARS_AT_FIRST = 6;
// "open" and "closed" are refusals with and without advice.
const OUTCOMES = { changed: "changed", open: "left alone, with advice", closed: "nothing to gain" };

const outcomeOf = (reason) => (reason.changed ? "changed" : reason.advice ? "open" : "closed");
const sum = (items, member) => items.reduce((total, item) => total + item[member], 0);
// The copies of one loop have several remarks if they were decided differently.
const places = (remarks) => new Set(remarks.map((it) => `${it.place}:${it.column}`)).size;
const share = (samples, report) => `${(100 * samples / report.samples).toFixed(1)}%`;

function bar(fraction, outcome, title = "") {
  return html("i", { class: outcome, style: `width: ${100 * fraction}%`, title });
}

function barRow(tag, attributes, label, fraction, outcome, figure) {
  return html(tag, { class: "bar", ...attributes }, html("span", { title: label }, label),
    html("span", { class: "track" }, bar(fraction, outcome)), html("span", {}, figure));
}

function showBars(id, bars) {
  const rest = bars.splice(bars.length > BARS_AT_FIRST + 1 ? BARS_AT_FIRST : bars.length);
  replace(byId(id), bars.length ? bars : html("p", { class: "quiet" }, "Nothing."),
    rest.length && html("details", {}, html("summary", {}, `${rest.length} more`), rest));
}

function key(labels) {
  return html("ul", { class: "key" }, Object.entries(labels).map(
    ([outcome, label]) => html("li", {}, html("i", { class: outcome }), label)));
}

function showPasses(report, toggle) {
  const rows = [...new Set(report.reasons.map((reason) => reason.pass))].map((pass) => {
    const remarks = report.remarks.filter((remark) => remark.pass === pass);
    const count = (outcome) => places(remarks.filter((remark) => remark.outcome === outcome));
    byId("pass").append(html("option", { value: pass }, pass));
    return html("button", { class: "pass", "data-pass": pass, click: () => toggle("pass", pass) },
      html("b", {}, pass),
      html("span", {}, pass === "distribute" ? report.loopsChanged
        : `${counted(count("changed"), "place")} changed`),
      html("span", { class: "track" }, Object.entries(OUTCOMES).map(([outcome, label]) =>
        count(outcome) &&
          bar(count(outcome) / places(remarks), outcome, `${grouped(count(outcome))} ${label}`))));
  });
  replace(byId("passes"), rows, key(OUTCOMES));
}

function showReasons(id, reasons, measure, toggle) {
  const sizes = new Map(reasons.map((reason) => [reason, measure.size(reason.remarks)]));
  reasons.sort((a, b) => a.minor - b.minor || sizes.get(b) - sizes.get(a));
  const most = Math.max(...sizes.values(), 1);
  byId(`${id}-unit`).append(measure.unit);
  showBars(id, reasons.map((reason) =>
    barRow("button", { "data-reason": reason.id, click: () => toggle("reason", reason.id) },
      reason.title, sizes.get(reason) / most, outcomeOf(reason), measure.text(sizes.get(reason)))));
  fill(byId("reason"), {}, reasons.map((it) => html("option", { value: it.id }, it.title)));
}

function showTime(report, open) {
  const loops = report.remarks.filter((remark) => remark.samples);
  const parts = Object.entries(OUTCOMES).map(([outcome, label]) =>
    [outcome, label, sum(loops.filter((remark) => remark.outcome === outcome), "samples")]);
  parts.push(["other", "in no loop with a remark", report.samples - sum(loops, "samples")]);
  byId("time").hidden = false;
  replace(byId("shares"),
    html("div", { class: "track" }, parts.map(([outcome, label, samples]) =>
      samples && bar(samples / report.samples, outcome, label))),
    key(Object.fromEntries(parts.map(([outcome, label, samples]) =>
      [outcome, `${share(samples, report)} ${label}`]))));
  const most = Math.max(loops[0]?.samples ?? 0, report.otherSamples[0]?.samples ?? 0);
  const row = (tag, attributes, label, { samples, outcome = "other" }) =>
    barRow(tag, attributes, label, samples / most, outcome, share(samples, report));
  showBars("hot-loops", loops.slice(0, 50).map((it) =>
    row("button", { click: () => open(it) }, `${it.holder} · ${it.shortPlace}`, it)));
  showBars("hot-others", report.otherSamples.map((it) => row("div", {}, it.name, it)));
}

// TOGGLE sets or clears one filter, and OPEN shows one remark.
function showOverview(report, toggle, open) {
  const others = report.remarks.filter((it) => it.outcome === "changed" && it.pass !== "distribute");
  document.title = `cleave: ${report.title}`;
  replace(byId("title"), report.title);
  replace(byId("totals"), [report.loopsChanged,
    others.length && counted(places(others), "other change"),
    counted(report.sources.length, "source file"),
    report.samples ? counted(report.samples, "sample") : report.profile ? "hottest first" : "no profile",
  ].filter(Boolean).join(" · "));
  replace(byId("problems"), report.problems.length && html("details", { class: "notice" },
    html("summary", {}, `${counted(report.problems.length, "problem")} with the input`),
    report.problems.map((text) => html("p", {}, text))));
  const byPlaces = { unit: "places", size: places, text: grouped };
  const byRuns = { unit: "times run", size: (remarks) => sum(remarks, "count"), text: compact };
  const bySamples = { unit: "share of samples", size: (remarks) => sum(remarks, "samples"),
    text: (samples) => share(samples, report) };
  if (report.samples) showTime(report, open);
  showPasses(report, toggle);
  showReasons("changes", report.reasons.filter((it) => it.changed && !it.aside), byPlaces, toggle);
  showReasons("refusals", report.reasons.filter((it) => !it.changed),
    report.samples ? bySamples : report.profile ? byRuns : byPlaces, toggle);
}
