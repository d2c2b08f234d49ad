// Draws a loop from the boxes, frames and arrows that picture.py made. Frames nest as loops do,
// and the arrows run in lanes to the right of them.

const DRAWING = { box: 40, gap: 6, inset: 9, label: 22, cut: 22, lane: 20, port: 11 };
const NARROWEST = 230;
const WIDEST = 620;
// The two drawings stand side by side if each can be this wide, and are this far apart.
const COMFORTABLE = 340;
const GUTTER = 24;
// Upper bounds on the width of a character: of code, and of the smaller text below it.
const CODE_WIDTH = 7.3;
const SMALL_WIDTH = 5.9;

function clipped(text, width, characterWidth) {
  const most = Math.max(Math.floor(width / characterWidth), 2);
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

const arrowName = (index) => String.fromCharCode(97 + index);

const lanesWidth = (arrows) => (arrows?.length ? (arrows.length + 0.5) * DRAWING.lane : 0) + 1;

// LINE without the heading of a loop, if the body follows on the same line.
function withoutLoopHeading(line) {
  if (!/^(for|while)\s*\(/.test(line)) return line;
  let depth = 0;
  for (let end = line.indexOf("("); end < line.length; end++) {
    depth += { "(": 1, ")": -1 }[line[end]] ?? 0;
    if (depth) continue;
    const body = line.slice(end + 1).trim();
    return /^\{?\s*($|\/[/*])/.test(body) ? line : withoutLoopHeading(body);
  }
  return line;
}

class Drawing {
  // LINES is the source, or null. A drawing without ARROWS is of a schedule, and shows its cuts.
  constructor(picture, lines, width, arrows) {
    Object.assign(this, { picture, lines, width, arrows, shapes: [], ports: new Map(), y: 1 });
    this.ends = (arrows ?? []).flatMap((arrow) => [arrow.from, arrow.to]);
  }

  codeOf(box) {
    if (!box.line) return "";
    if (box.file) return `${box.file.split("/").pop()}:${box.line}`;
    return withoutLoopHeading(this.lines?.[box.line - 1]?.trim() ?? "") || `line ${box.line}`;
  }

  addBox(part, x, width) {
    const box = this.picture.boxes[part.box];
    const code = this.codeOf(box);
    const place = box.line && !box.file ? `line ${box.line}` : "";
    const where = part.partial && place ? `part of ${place}` : place;
    const does = [where, part.does, part.scalar && "no vector form"].filter(Boolean).join(" · ");
    const ends = this.ends.filter((end) => end === part.box).length;
    const height = Math.max(code ? DRAWING.box : 26, (ends + 1) * DRAWING.port);
    const inCycle = this.arrows?.some((it) => it.cycle && [it.from, it.to].includes(part.box));
    const middle = this.y + height / 2;
    const room = width - 42;
    this.shapes.push(
      svg("g", { class: `box${inCycle ? " cycle" : ""}${part.partial ? " partial" : ""}` },
        svg("title", {}, `${code}\n${does}`.trim()),
        svg("rect", { x, y: this.y, width, height, rx: 5 }),
        svg("text", { class: "number", x: x + 16, y: middle + 4 }, String(part.box + 1)),
        code && svg("text", { class: "code", x: x + 34, y: middle - 3 },
          clipped(code, room, CODE_WIDTH)),
        svg("text", { class: "small", x: x + 34, y: middle + (code ? 13 : 4) },
          clipped(does, room, SMALL_WIDTH))));
    this.ports.set(part.box, { x: x + width, y: this.y, step: height / (ends + 1) });
    this.y += height;
  }

  addFrame(frame, x, width) {
    const top = this.y;
    const rect = svg("rect", { x, y: top, width, rx: 7 });
    this.shapes.push(
      svg("g", { class: `frame${frame.vector ? " vector" : ""}` }, rect,
        svg("text", { class: "small", x: x + DRAWING.inset, y: top + 15 },
          frame.label + (frame.vector ? ", for the vectorizer" : ""))));
    this.y += DRAWING.label;
    this.addBody(frame.body, x + DRAWING.inset, width - 2 * DRAWING.inset);
    this.y += DRAWING.inset;
    rect.setAttribute("height", this.y - top);
  }

  addCut(x, width) {
    const y = this.y + DRAWING.cut / 2;
    this.shapes.push(
      svg("g", { class: "cut" },
        svg("text", { class: "small", x, y: y + 4 }, "cut"),
        svg("line", { x1: x + 26, x2: x + width, y1: y, y2: y })));
    this.y += DRAWING.cut;
  }

  addBody(nodes, x, width) {
    nodes.forEach((node, index) => {
      if (index && nodes[index - 1].cut) this.addCut(x, width);
      else if (index) this.y += DRAWING.gap;
      if (node.body) this.addFrame(node, x, width);
      else this.addBox(node, x, width);
    });
  }

  nextPort(box) {
    const port = this.ports.get(box);
    port.y += port.step;
    return { ...port };
  }

  addArrow(arrow, index) {
    const [from, to] = [this.nextPort(arrow.from), this.nextPort(arrow.to)];
    const x = this.width + (index + 1) * DRAWING.lane;
    const turn = Math.min(Math.abs(to.y - from.y) / 2, 7) * Math.sign(to.y - from.y);
    const inner = x - Math.abs(turn);
    const middle = (from.y + to.y) / 2;
    this.shapes.push(
      svg("g", { class: `arrow${arrow.cycle ? " cycle" : ""}${arrow.assumed ? " assumed" : ""}` },
        svg("title", {}, arrow.text),
        svg("path", { class: "shaft", d: `M${from.x} ${from.y}H${inner}Q${x} ${from.y} ${x} ${
          from.y + turn}V${to.y - turn}Q${x} ${to.y} ${inner} ${to.y}H${to.x + 6}` }),
        svg("path", { class: "head", d: `M${to.x} ${to.y}l8 -4v8z` }),
        svg("circle", { cx: x, cy: middle, r: 8 }),
        svg("text", { x, y: middle + 3.5 }, arrowName(index))));
  }

  figure(caption, nodes) {
    this.addBody(nodes, 1, this.width - 1);
    this.arrows?.forEach((arrow, index) => this.addArrow(arrow, index));
    const width = this.width + lanesWidth(this.arrows);
    const size = { width, viewBox: `0 0 ${width} ${this.y + 1}` };
    return html("figure", {}, html("figcaption", {}, caption),
      html("div", { class: "canvas" },
        svg("svg", { ...size, role: "img", "aria-label": caption }, this.shapes)));
  }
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

// ROOM is the width that there is for it.
function drawLoop(picture, lines, room) {
  const whole = room - lanesWidth(picture.arrows);
  const half = (whole - GUTTER - 2) / 2;
  const width = Math.floor(Math.min(Math.max(
    picture.after && half >= COMFORTABLE ? half : whole, NARROWEST), WIDEST));
  const draw = (caption, nodes, arrows) =>
    new Drawing(picture, lines, width, arrows).figure(caption, nodes);
  const before = draw("As written", picture.before, picture.arrows);
  before.append(...legend(picture));
  return html("div", { class: "figures" }, before,
    picture.after && draw("After cleave", picture.after, null));
}
