// Draws a loop from the frames, boxes and arrows that picture.py made. Frames and boxes are HTML,
// so their text wraps at any width. The arrows are drawn afterwards, in a margin to their right.

// The ends of arrows are PORT apart, which is more than a letter's circle. Each letter sits at its
// arrow's start, left of all the lanes, so no other arrow can cross it.
const ARROWS = { port: 17, radius: 7, letter: 11, firstLane: 27, lane: 7 };

const arrowName = (index) => String.fromCharCode(97 + index);

function box(part, picture, arrows) {
  const { code, place } = picture.boxes[part.box];
  const where = part.partial && place ? `part of ${place}` : place;
  const own = arrows.filter((arrow) => arrow.from === part.box || arrow.to === part.box);
  const ends = own.length + own.filter((arrow) => arrow.from === arrow.to).length;
  const classes = ["box", own.some((arrow) => arrow.cycle) && "cycle", part.partial && "partial"];
  return html("div", { class: classes.filter(Boolean).join(" "), "data-box": part.box,
    style: `min-height: ${ends * ARROWS.port}px` },
  html("b", {}, String(part.box + 1)),
  html("div", {}, code && html("code", {}, code),
    html("small", {}, [where, ...part.does].filter(Boolean).join(" · "))));
}

function frame(node, body) {
  if (!node.label && !node.note) return html("div", { class: "branch" }, body);
  return html("div", { class: `frame${node.vector ? " vector" : ""}` },
    html("div", { class: "label" }, node.label && html("code", {}, node.label), " ",
      node.note && html("small", {}, node.note)),
    body);
}

function nodes(list, picture, arrows) {
  return list.map((node) => [
    node.body ? frame(node, nodes(node.body, picture, arrows))
      : node.text ? html("code", { class: "plain" }, node.text) : box(node, picture, arrows),
    node.cut && html("div", { class: "cut" }, "cut"),
  ]);
}

// For each arrow, the leftmost lane that is free over its boxes. Short arrows choose first.
function assignLanes(arrows) {
  const spans = arrows.map(({ from, to }) => ({ top: Math.min(from, to), bottom: Math.max(from, to) }));
  for (const span of spans.toSorted((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const taken = spans.filter((it) => it.top <= span.bottom && span.top <= it.bottom).map((it) => it.lane);
    for (span.lane = 0; taken.includes(span.lane);) span.lane += 1;
  }
  return spans.map((span) => span.lane);
}

function arrowShape(arrow, index, from, to, edge, lane) {
  const x = edge + ARROWS.firstLane + lane * ARROWS.lane;
  const turn = 5 * Math.sign(to.y - from.y);
  const letter = edge + ARROWS.letter;
  const shaft = `M${from.x} ${from.y}H${x - 5}Q${x} ${from.y} ${x} ${from.y + turn}` +
    `V${to.y - turn}Q${x} ${to.y} ${x - 5} ${to.y}H${to.x + 6}`;
  return svg("g", { class: `arrow${arrow.cycle ? " cycle" : ""}${arrow.assumed ? " assumed" : ""}` },
    svg("title", {}, arrow.text),
    svg("path", { class: "shaft", d: shaft }),
    svg("path", { class: "head", d: `M${to.x} ${to.y}l8 -4v8z` }),
    svg("circle", { cx: letter, cy: from.y, r: ARROWS.radius }),
    svg("text", { x: letter, y: from.y + 3.5 }, arrowName(index)));
}

function drawArrows(drawing, arrows, lanes) {
  const origin = drawing.getBoundingClientRect();
  const ends = arrows.flatMap((arrow) => [arrow.from, arrow.to]);
  const ports = ends.map((number, index) => {
    const rect = drawing.querySelector(`[data-box="${number}"]`).getBoundingClientRect();
    const count = (list) => list.filter((end) => end === number).length;
    const share = (count(ends.slice(0, index)) + 0.5) / count(ends);
    return { x: rect.right - origin.left, y: rect.top - origin.top + share * rect.height };
  });
  const edge = drawing.firstChild.getBoundingClientRect().right - origin.left;
  replace(drawing.querySelector("svg"), arrows.map((arrow, index) =>
    arrowShape(arrow, index, ports[2 * index], ports[2 * index + 1], edge, lanes[index])));
}

function drawing(list, picture, arrows) {
  const element = html("div", { class: "drawing" }, nodes(list, picture, arrows));
  if (!arrows.length) return element;
  const lanes = assignLanes(arrows);
  element.style.paddingRight = `${ARROWS.firstLane + Math.max(...lanes) * ARROWS.lane + 3}px`;
  element.append(svg("svg", { "aria-hidden": true }));
  const observer = new ResizeObserver(() =>
    (element.isConnected ? drawArrows(element, arrows, lanes) : observer.disconnect()));
  observer.observe(element);
  return element;
}

function legend(picture) {
  const items = picture.arrows.map((arrow, index) =>
    html("li", { class: arrow.cycle ? "cycle" : "" },
      html("b", {}, arrowName(index)),
      html("span", {}, `${arrow.from + 1} → ${arrow.to + 1}: ${arrow.text}`,
        arrow.cycle && html("em", {}, " (in a cycle)"))));
  const notes = [
    !items.length && "No statement depends on another.",
    picture.omitted && `Not shown: ${counted(picture.omitted, "more dependence")}.`,
    picture.arrows.some((arrow) => arrow.cycle) &&
      "A cycle holds together the operations on it: no cut can pass between them.",
  ];
  return [html("ul", { class: "legend" }, items),
    html("p", { class: "quiet" }, notes.filter(Boolean).join(" "))];
}

function drawLoop(picture) {
  const figure = (caption, ...content) => html("figure", {}, html("figcaption", {}, caption), content);
  return [
    html("div", { class: "figures" },
      figure("As written", drawing(picture.before, picture, picture.arrows), legend(picture)),
      picture.after && figure("After cleave", drawing(picture.after, picture, []),
        picture.estimate && html("p", { class: "quiet" },
          `The cost model expects ${picture.estimate.toFixed(1)} times the speed.`))),
    picture.code && figure("The new loops",
      html("pre", { class: "pseudo", tabindex: 0 }, picture.code.join("\n"))),
  ];
}
