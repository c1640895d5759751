// Draws a dataset's map, and tells the page which items were lassoed.
// A canvas of its own keeps the zoom through every redraw of the page, and needs no WebGL.
const MARGIN = 14;
const MOST_ZOOM = 60;
const ZOOM_A_WHEEL_PIXEL = 0.002;
const REACH = 9; // How near, in pixels, the pointer has to be to a point.
const DIMMED = 0.25;

function encloses(outline, x, y) {
  let isInside = false;
  for (let at = 0, before = outline.length - 1; at < outline.length; before = at++) {
    const [[x1, y1], [x2, y2]] = [outline[at], outline[before]];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) isInside = !isInside;
  }
  return isInside;
}

function sprite(kind, size) {
  const image = new OffscreenCanvas(size * 2, size * 2);
  const pen = image.getContext("2d");
  Object.assign(pen, { font: `${size}px sans-serif`, fillStyle: kind.colour });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.fillText(kind.sign, size, size);
  return image;
}

class DatasetMap {
  view = { zoom: 1, left: 0, top: 0 };
  hidden = new Set();
  drag = null;

  constructor(box) {
    this.box = box;
    this.canvas = box.querySelector("canvas");
    this.tip = box.querySelector(".tip");
    this.whole = box.querySelector(".whole");
    this.whole.onclick = () => this.look(1, 0, 0);
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => this.move(event);
    this.canvas.onpointerup = (event) => this.release(event);
    this.canvas.onpointerleave = () => (this.tip.hidden = true);
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  update(data, report) {
    if (data.identity !== this.data?.identity) this.view = { zoom: 1, left: 0, top: 0 };
    Object.assign(this, { data, report, lit: data.lit && new Set(data.lit) });
    const entries = data.kinds.filter((kind) => kind.count).map((kind) => this.legendEntry(kind));
    this.box.querySelector(".legend").replaceChildren(...entries);
    this.draw();
  }

  legendEntry(kind) {
    const entry = document.createElement("button");
    const sign = Object.assign(document.createElement("i"), { textContent: kind.sign });
    sign.style.color = kind.colour;
    entry.append(sign, `${kind.name} ${kind.count.toLocaleString("en")}`);
    entry.ariaPressed = !this.hidden.has(kind.name);
    entry.dataset.kind = kind.name;
    entry.title = "Click to hide or show these. A lasso takes only what is shown.";
    entry.onclick = () => {
      if (!this.hidden.delete(kind.name)) this.hidden.add(kind.name);
      entry.ariaPressed = !this.hidden.has(kind.name);
      this.draw();
    };
    return entry;
  }

  onScreen(x, y) {
    const { zoom, left, top } = this.view;
    return [
      (MARGIN + x * (this.width - 2 * MARGIN)) * zoom + left,
      (MARGIN + y * (this.height - 2 * MARGIN)) * zoom + top,
    ];
  }

  look(zoom, left, top) {
    const within = (offset, size) => Math.min(0, Math.max(offset, size * (1 - zoom)));
    this.view = { zoom, left: within(left, this.width), top: within(top, this.height) };
    this.tip.hidden = true;
    this.drawSoon();
  }

  drawSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    ({ clientWidth: this.width, clientHeight: this.height } = this.canvas);
    if (!this.data || !this.width) return;
    const { x, y, kind, kinds, ids } = this.data;
    this.whole.hidden = this.view.zoom === 1;
    this.shown = ids
      .map((id, at) => ({ id, at, kind: kinds[kind[at]], place: this.onScreen(x[at], y[at]) }))
      .filter((point) => !this.hidden.has(point.kind.name));
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.drawPoints(pen);
    this.drawNames(pen);
    this.box.dataset.points = this.shown.length;
  }

  drawPoints(pen) {
    const roomEach = Math.sqrt((this.width * this.height) / this.data.ids.length) * this.view.zoom;
    const size = Math.round(Math.min(15, 3.5 + roomEach * 0.4));
    const pixels = Math.round(size * devicePixelRatio);
    const sprites = new Map(this.data.kinds.map((kind) => [kind, sprite(kind, pixels)]));
    const layer = (point) => (this.lit && !this.lit.has(point.id) ? 0 : point.kind.quiet ? 1 : 2);
    // What lies outside the region, then the quiet kinds, then the rest.
    for (const [at, opacity] of [0.7, 0.6, 0.95].entries()) {
      pen.globalAlpha = opacity;
      for (const point of this.shown) {
        if (layer(point) !== at) continue;
        const [x, y] = point.place.map(Math.round);
        pen.drawImage(sprites.get(point.kind), x - size, y - size, size * 2, size * 2);
      }
      if (at === 0) this.fade(pen);
    }
    pen.globalAlpha = 1;
  }

  // Faint points would add up where they overlap, so what lies outside the region fades as one.
  fade(pen) {
    Object.assign(pen, { globalAlpha: DIMMED, globalCompositeOperation: "destination-in" });
    pen.fillRect(0, 0, this.width, this.height);
    pen.globalCompositeOperation = "source-over";
  }

  drawNames(pen) {
    const style = getComputedStyle(this.box);
    Object.assign(pen, { font: `600 13px ${style.fontFamily}`, textAlign: "center", lineJoin: "round" });
    Object.assign(pen, { fillStyle: style.color, lineWidth: 4 });
    pen.strokeStyle = style.getPropertyValue("--st-background-color");
    for (const area of this.data.areas) {
      pen.strokeText(area.name, ...this.onScreen(area.x, area.y));
      pen.fillText(area.name, ...this.onScreen(area.x, area.y));
    }
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 1.5 });
  }

  nearest([x, y]) {
    let [best, least] = [null, REACH];
    for (const point of this.shown) {
      const distance = Math.hypot(point.place[0] - x, point.place[1] - y);
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  wheel(event) {
    event.preventDefault();
    const { zoom, left, top } = this.view;
    const wanted = zoom * Math.exp(-event.deltaY * ZOOM_A_WHEEL_PIXEL);
    const next = Math.min(MOST_ZOOM, Math.max(1, wanted));
    const around = (pointer, offset) => pointer - ((pointer - offset) * next) / zoom;
    this.look(next, around(event.offsetX, left), around(event.offsetY, top));
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.tip.hidden = true;
    const pans = event.shiftKey || event.button !== 0;
    this.drag = { pans, outline: [[event.offsetX, event.offsetY]] };
  }

  move(event) {
    const here = [event.offsetX, event.offsetY];
    if (!this.drag) return this.describe(here);
    const last = this.drag.outline.at(-1);
    this.drag.outline.push(here);
    if (this.drag.pans) {
      const { zoom, left, top } = this.view;
      return this.look(zoom, left + here[0] - last[0], top + here[1] - last[1]);
    }
    const pen = this.canvas.getContext("2d");
    pen.beginPath();
    pen.moveTo(...last);
    pen.lineTo(...here);
    pen.stroke();
  }

  // A click takes the point under it, or clears the region if there is none.
  release() {
    const { pans, outline } = this.drag ?? { pans: true };
    this.drag = null;
    if (pans) return;
    const [[startX, startY]] = outline;
    const isClick = outline.every(([x, y]) => Math.hypot(x - startX, y - startY) < REACH);
    const taken = isClick
      ? [this.nearest(outline[0])].filter(Boolean)
      : this.shown.filter((point) => encloses(outline, ...point.place));
    const ids = taken.map((point) => point.id);
    this.lit = ids.length ? new Set(ids) : null;
    this.draw();
    this.report({ ids });
  }

  describe([x, y]) {
    const point = this.nearest([x, y]);
    this.tip.hidden = !point;
    if (!point) return;
    this.tip.firstChild.textContent = this.data.notes[this.data.note[point.at]];
    this.tip.lastChild.textContent = this.data.texts[point.at];
    const shift = (isPastTheMiddle) => (isPastTheMiddle ? "calc(-100% - 10px)" : "10px");
    const translate = `${shift(x > this.width / 2)} ${shift(y > this.height / 2)}`;
    Object.assign(this.tip.style, { left: `${x}px`, top: `${y}px`, translate });
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".fs-map");
  box.map ??= new DatasetMap(box);
  box.map.update(data, (region) => setTriggerValue("lassoed", region));
}
