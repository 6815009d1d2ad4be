// @ts-check

/**
 * @typedef {object} Run Positions are whole units from the floor's least corner.
 * @property {string} name
 * @property {number} every One in this many people has a track.
 * @property {number} duration In seconds.
 * @property {number} interval The seconds between two samples.
 * @property {number} unit In metres.
 * @property {[number, number]} corner The floor's least corner in the map's own coordinates.
 * @property {number} radius A person's, in metres.
 * @property {[number, number]} size
 * @property {boolean} yDown
 * @property {number[][][]} outlines For each part of the floor, its rings as x, y, x, y...
 * @property {{kind: string, color: number[], marks: [string, number[]][]}[]} marks A name and a line each.
 * @property {string[]} groups
 * @property {number[]} inside How many were inside at each whole second, and at the end.
 * @property {number[][]} colors Red, green and blue for each of the 16 levels, from free to jammed.
 * @property {{speed: number, density: number}} tops What the highest level stands for.
 * @property {[number, number, number][]} tracks For each, the intervals before its first sample, its number
 *     of samples and its group.
 * @property {string} samples Base64, track after track: x and y in two bytes each, low byte first,
 *     then a byte with the level of speed in its high half and that of density in its low half.
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

const SAMPLE_BYTES = 5;
const INK = "#1f2933";
const GROUP_COLORS = ["#0072b2", "#d5350f", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#6a3d9a", "#7b8794"];
/** @type {Run} */
const run = JSON.parse(element("data", HTMLElement).textContent ?? "");
const text = atob(run.samples);
const samples = new DataView(new ArrayBuffer(text.length));
for (let at = 0; at < text.length; at++) samples.setUint8(at, text.charCodeAt(at));
/** @param {number[]} color */
const css = (color) => `rgb(${color.join(" ")})`;
const ramp = run.colors.map(css);
// Beyond the eighth group, the golden angle keeps hues apart.
const groupColors = run.groups.map((_, group) => GROUP_COLORS[group] ?? `hsl(${group * 137.5} 70% 40%)`);
const floor = run.outlines.map(pathOf);

/** @param {number[][]} lines Each as x, y, x, y... */
function pathOf(lines) {
  const path = new Path2D();
  for (const line of lines) {
    path.moveTo(line[0], line[1]);
    for (let at = 2; at < line.length; at += 2) path.lineTo(line[at], line[at + 1]);
  }
  return path;
}

const canvas = element("view", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const playButton = element("play", HTMLButtonElement);
const slider = element("time", HTMLInputElement);
const rate = element("rate", HTMLSelectElement);
const measure = element("measure", HTMLSelectElement);
const up = run.yDown ? 1 : -1;
const view = { x: run.size[0] / 2, y: run.size[1] / 2, zoom: 1 };
let time = 0;
let isPlaying = true;
let isStale = true;

/** @returns {number} CSS pixels for each unit. */
function scale() {
  return 0.85 * view.zoom * Math.min(canvas.clientWidth / run.size[0], canvas.clientHeight / run.size[1]);
}

/** @param {number} pixel The size of one, in units. */
function drawFloor(pixel) {
  // Filling after stroking hides the seams between the parts.
  pen.strokeStyle = "#52606d";
  pen.lineWidth = 2 * pixel;
  floor.forEach((part) => pen.stroke(part));
  pen.fillStyle = "#fff";
  floor.forEach((part) => pen.fill(part, "evenodd"));
  for (const { color, marks } of run.marks) {
    pen.strokeStyle = css(color);
    pen.stroke(pathOf(marks.map(([, line]) => line)));
  }
}

/** @param {number} pixel The size of one, in units. */
function drawPeople(pixel) {
  const frame = Math.floor(time / run.interval + 1e-6);
  const share = time / run.interval - frame;
  const colorBy = measure.value;
  const colors = colorBy === "group" ? groupColors : ramp;
  /** @type {number[][]} */
  const byColor = colors.map(() => []);
  let before = 0;
  for (const [first, length, group] of run.tracks) {
    const sample = frame - first;
    if (sample >= 0 && sample < length) {
      const now = (before + sample) * SAMPLE_BYTES;
      const next = sample + 1 < length ? now + SAMPLE_BYTES : now;
      /** @param {number} at */
      const blend = (at) => samples.getUint16(now + at, true) * (1 - share) + samples.getUint16(next + at, true) * share;
      const levels = samples.getUint8(next + 4);
      // For speed the colours run backward, so that dark is always a jam.
      const level = colorBy === "speed" ? 15 - (levels >> 4) : levels & 15;
      byColor[colorBy === "group" ? group : level].push(blend(0), blend(2));
    }
    before += length;
  }
  const radius = Math.max(run.radius / run.unit, pixel);
  byColor.forEach((points, level) => {
    pen.fillStyle = colors[level];
    for (let at = 0; at < points.length; at += 2) {
      // Squares are much quicker, and look the same when they are small.
      if (radius < 2 * pixel) {
        pen.fillRect(points[at] - radius, points[at + 1] - radius, 2 * radius, 2 * radius);
      } else {
        pen.beginPath();
        pen.arc(points[at], points[at + 1], radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  });
}

/**
 * @param {number} x
 * @param {number} y Both in units.
 * @returns {[number, number]} In CSS pixels.
 */
function onScreen(x, y) {
  return [canvas.clientWidth / 2 + (x - view.x) * scale(), canvas.clientHeight / 2 + up * (y - view.y) * scale()];
}

/**
 * @param {string} words
 * @param {[number, number]} at In CSS pixels.
 * @param {CanvasTextAlign} align
 */
function write(words, at, align, color = INK) {
  Object.assign(pen, { textAlign: align, fillStyle: color, strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
  pen.strokeText(words, ...at);
  pen.fillText(words, ...at);
}

/** Each name stands within its mark or else over it, and higher if another name is there. */
function drawNames() {
  /** @type {{x: number, y: number, width: number}[]} */
  const taken = [];
  for (const { color, marks } of run.marks) {
    for (const [name, line] of marks.filter(([name]) => name)) {
      const points = line.flatMap((x, at) => (at % 2 ? [] : [onScreen(x, line[at + 1])]));
      const xs = points.map(([x]) => x);
      const x = (Math.min(...xs) + Math.max(...xs)) / 2;
      const { width } = pen.measureText(name);
      const ys = points.map(([, y]) => y);
      let y = Math.min(...ys) + (Math.max(...ys) - Math.min(...ys) >= 15 && line.length > 4 ? 12 : -5);
      while (taken.some((other) => Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < 13)) y -= 4;
      taken.push({ x, y, width });
      write(name, [x, y], "center", css(color));
    }
  }
}

/** Ticks along two edges in the map's own coordinates, and a bar as long as the gap between two. */
function drawAxes() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const metre = scale() / run.unit;
  const power = 10 ** Math.floor(Math.log10(160 / metre));
  const step = power * ([5, 2].find((factor) => factor * power * metre <= 160) ?? 1);
  const decimals = Math.max(0, -Math.round(Math.log10(power)));
  [view.x, view.y].forEach((middle, axis) => {
    const reach = [width, height][axis] / 2 / metre;
    const center = run.corner[axis] + middle * run.unit;
    for (let tick = Math.ceil((center - reach) / step); tick * step < center + reach; tick++) {
      const units = (tick * step - run.corner[axis]) / run.unit;
      const at = onScreen(units, units)[axis];
      const label = (tick * step).toFixed(decimals);
      // The corner is left empty, where the two rows of numbers would meet.
      if (axis === 0 && at > 60) {
        write(label, [at, height - 9], "center");
        pen.fillRect(at, height - 6, 1, 6);
      } else if (axis === 1 && at < height - 30) {
        write(label, [9, at + 4], "left");
        pen.fillRect(0, at, 6, 1);
      }
    }
  });
  write(`${step.toFixed(decimals)} m`, [width - 16, 18], "right");
  pen.fillRect(width - 16 - step * metre, 23, step * metre, 2);
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  if (canvas.width === 0 || canvas.height === 0) return;
  pen.fillStyle = "#d5dae0";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.save();
  pen.translate(...onScreen(0, 0));
  pen.scale(scale(), up * scale());
  drawFloor(1 / scale());
  drawPeople(1 / scale());
  pen.restore();
  pen.font = "12px system-ui, sans-serif";
  drawNames();
  drawAxes();
}

function describe() {
  const inside = run.inside[time < run.duration ? Math.floor(time) : run.inside.length - 1];
  const shown = run.every > 1 ? `, of whom one in ${run.every} is shown` : "";
  element("status", HTMLElement).textContent = `${time.toFixed(1)} s: ${inside.toLocaleString("en")} people inside${shown}`;
  playButton.textContent = isPlaying ? "Pause" : "Play";
  slider.valueAsNumber = time;
}

/** Says what the colours mean: dots for groups, and frames for marks. */
function explainColors() {
  /**
   * @param {string} name
   * @param {Partial<CSSStyleDeclaration>} style
   */
  const entry = (name, style) => {
    const span = document.createElement("span");
    Object.assign(span.appendChild(document.createElement("i")).style, style);
    span.append(name);
    return span;
  };
  const bySpeed = measure.value === "speed";
  const byGroup = measure.value === "group";
  const groups = (byGroup ? run.groups : []).map((name, group) => entry(name, { background: groupColors[group], borderRadius: "50%" }));
  const kinds = run.marks.filter(({ marks }) => marks.length > 0);
  const marks = kinds.map(({ kind, color }) => entry(kind, { boxShadow: `inset 0 0 0 2px ${css(color)}` }));
  element("key", HTMLElement).replaceChildren(...groups, ...marks);
  element("scale", HTMLElement).hidden = byGroup;
  element("ramp", HTMLElement).style.background = `linear-gradient(to ${bySpeed ? "left" : "right"}, ${ramp.join()})`;
  element("top", HTMLElement).textContent = bySpeed ? `${run.tops.speed.toFixed(1)} m/s` : `${run.tops.density} people/m²`;
}

/**
 * @param {number} before
 * @param {number} now Both in milliseconds.
 */
function advance(before, now) {
  if (isPlaying) {
    time = Math.min(run.duration, time + (Math.min(now - before, 250) / 1000) * Number(rate.value));
    isPlaying = time < run.duration;
    isStale = true;
  }
  if (isStale) {
    draw();
    describe();
    isStale = false;
  }
  requestAnimationFrame((later) => advance(now, later));
}

/**
 * @param {number} factor
 * @param {number} x
 * @param {number} y The point that stays put, in pixels from the middle.
 */
function zoom(factor, x = 0, y = 0) {
  const before = scale();
  view.zoom = Math.min(Math.max(view.zoom * factor, 0.5), 1000);
  view.x += x / before - x / scale();
  view.y += up * (y / before - y / scale());
}

function togglePlaying() {
  isPlaying = !isPlaying;
  if (time >= run.duration) time = 0;
}

playButton.onclick = togglePlaying;
measure.oninput = explainColors;
slider.oninput = () => (time = slider.valueAsNumber);
element("in", HTMLButtonElement).onclick = () => zoom(1.5);
element("out", HTMLButtonElement).onclick = () => zoom(1 / 1.5);
element("fit", HTMLButtonElement).onclick = () => Object.assign(view, { x: run.size[0] / 2, y: run.size[1] / 2, zoom: 1 });
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 400), event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
});
canvas.addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  view.x -= event.movementX / scale();
  view.y -= (up * event.movementY) / scale();
  isStale = true;
});
document.onkeydown = (event) => {
  if (event.key === " " && !(event.target instanceof HTMLButtonElement)) togglePlaying();
};
for (const type of ["click", "input", "wheel", "keydown", "resize"]) {
  addEventListener(type, () => (isStale = true));
}

document.title = element("name", HTMLElement).textContent = run.name;
slider.max = String(run.duration);
if (run.groups.length > 1) measure.value = "group";
explainColors();
requestAnimationFrame((now) => advance(now, now));
