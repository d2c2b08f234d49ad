// The pane for one remark: what it means, its loop, and its source with every remark at its line.

// Lines shown around the remark at first, and added by each request for more.
const CONTEXT_LINES = 150;
const MORE_LINES = 1000;

const sourceCache = new Map();

function sourceData(number) {
  if (!sourceCache.has(number))
    sourceCache.set(number, JSON.parse(byId(`source-${number}`).textContent));
  return sourceCache.get(number);
}

function explanation(remark, report) {
  const { changed, advice } = remark.reasons[0];
  const meaning = (reason) => html("p", {}, html("b", {}, `${reason.title}. `), prose(reason.meaning));
  const asides = remark.reasons.filter((reason) => reason.aside);
  return [
    remark.reasons.filter((reason) => !reason.aside).map(meaning),
    asides.length && html("details", {},
      html("summary", {}, asides.map((reason) => reason.title).join(" · ")), asides.map(meaning)),
    remark.whyScalar && html("p", { class: "gcc" },
      html("b", {}, "GCC did not vectorize it: "), `${remark.whyScalar}.`),
    !changed && html("p", { class: advice ? "advice" : "quiet" },
      advice ? [html("b", {}, "What to do: "), prose(advice)] : report.nothingToGain),
  ];
}

function whereabouts(remark, report) {
  const others = remark.copies - remark.in.length;
  return [`in ${remark.in.join("; ")}${others ? ` and ${grouped(others)} more` : ""}`,
    remark.samples && `${share(remark.samples, report)} of samples`,
    report.profile && `run ${counted(remark.count, "time")}`].filter(Boolean).join(" · ");
}

function note(remark, chosen, choose) {
  const attributes = { class: `note ${remark.outcome}`, click: () => choose(remark) };
  if (remark === chosen) attributes["aria-current"] = "true";
  return html("button", attributes, remark.text);
}

// Lines FIRST to LAST. The remarks of a source that has shrunk stand at its last line.
function listing(chosen, lines, first, last, choose) {
  const notes = new Map();
  for (const remark of chosen.source.remarks) {
    const line = Math.min(Math.max(remark.line, 1), lines.length);
    if (line < first || line > last) continue;
    if (!notes.has(line)) notes.set(line, []);
    notes.get(line).push(note(remark, chosen, choose));
  }
  return lines.slice(first - 1, last).map((text, index) => [
    html("div", { class: `line${first + index === chosen.line ? " chosen" : ""}` },
      html("span", {}, String(first + index)), html("code", {}, text)),
    notes.get(first + index),
  ]);
}

function sourceView(remark, lines, choose) {
  const view = html("div", { id: "source", tabindex: 0, role: "region", "aria-label": "Source" });
  const show = (from, to) => {
    const [first, last] = [Math.max(from, 1), Math.min(to, lines.length)];
    const more = (label, ...range) => html("button", { class: "link", click: () => {
      const below = view.scrollHeight - view.scrollTop;
      show(...range);
      if (range[0] < first) view.scrollTop = view.scrollHeight - below;
      view.focus({ preventScroll: true });
    } }, label);
    replace(view,
      first > 1 && more("Show earlier lines", first - MORE_LINES, last),
      listing(remark, lines, first, last, choose),
      last < lines.length && more("Show later lines", first, last + MORE_LINES));
  };
  const line = Math.min(remark.line, lines.length);
  show(line - CONTEXT_LINES, line + CONTEXT_LINES);
  return view;
}

// CHOOSE is called with any other remark that the reader picks in the source.
function showDetail(remark, report, choose) {
  const pane = byId("detail");
  if (!remark) return replace(pane, html("p", { class: "quiet" }, "No remark matches the filters."));
  const { lines, pictures } = sourceData(remark.source.number);
  const picture = pictures[remark.number];
  const warning = !lines ? "This source file was not found. cleave-report --source DIR looks elsewhere."
    : remark.source.changed && "This file has changed since the build, so its lines may have moved.";
  replace(pane,
    html("header", {},
      html("p", { class: "place" },
        html("span", { class: `tag ${remark.outcome}` },
          `${remark.pass}: ${remark.outcome === "changed" ? "changed" : "left alone"}`),
        html("b", {}, remark.place), " ", whereabouts(remark, report)),
      html("h2", {}, remark.text)),
    explanation(remark, report),
    picture && drawLoop(picture),
    warning && html("p", { class: "notice" }, warning),
    lines && sourceView(remark, lines, choose));
  const current = pane.querySelector("[aria-current]");
  if (current) byId("source").scrollTop = current.offsetTop - 90;
}
