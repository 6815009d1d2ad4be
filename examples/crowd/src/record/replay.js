// @ts-check

/**
 * @typedef {object} Run Positions are whole units from the floor's least corner.
 * @property {string} name
 * @property {number} people
 * @property {number} every One in this many people has a track.
 * @property {number} duration In seconds.
 * @property {number} interval The seconds between two samples.
 * @property {number} unit In metres.
 * @property {number} radius A person's, in metres.
 * @property {[number, number]} size
 * @property {boolean} yDown
 * @property {number[][][]} outlines For each part of the floor, its rings as x, y, x, y...
 * @property {number[][]} exits Two corners each.
 * @property {number[]} departures How many left in each second.
 * @property {number[][]} colors Red, green and blue for each of the 16 levels, from free to jammed.
 * @property {{speed: number, density: number}} tops What the highest level stands for.
 * @property {number[]} lengths The number of samples in each track.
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
/** @type {Run} */
const run = JSON.parse(element("data", HTMLElement).textContent ?? "");
const text = atob(run.samples);
const samples = new DataView(new ArrayBuffer(text.length));
for (let at = 0; at < text.length; at++) samples.setUint8(at, text.charCodeAt(at));
const colors = run.colors.map((color) => `rgb(${color.join(" ")})`);
const floor = run.outlines.map((rings) => {
  const path = new Path2D();
  for (const ring of rings) {
    path.moveTo(ring[0], ring[1]);
    for (let at = 2; at < ring.length; at += 2) path.lineTo(ring[at], ring[at + 1]);
  }
  return path;
});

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
  return 0.95 * view.zoom * Math.min(canvas.clientWidth / run.size[0], canvas.clientHeight / run.size[1]);
}

/** @param {number} pixel The size of one, in units. */
function drawFloor(pixel) {
  // Filling after stroking hides the seams between the parts.
  pen.strokeStyle = "#52606d";
  pen.lineWidth = 2 * pixel;
  floor.forEach((part) => pen.stroke(part));
  pen.fillStyle = "#fff";
  floor.forEach((part) => pen.fill(part, "evenodd"));
  pen.strokeStyle = pen.fillStyle = "#009e73";
  for (const [x0, y0, x1, y1] of run.exits) {
    pen.fillRect(x0, y0, x1 - x0, y1 - y0);
    pen.strokeRect(x0, y0, x1 - x0, y1 - y0);
  }
}

/** @param {number} pixel The size of one, in units. */
function drawPeople(pixel) {
  const frame = Math.floor(time / run.interval);
  const share = time / run.interval - frame;
  const bySpeed = measure.value === "speed";
  /** @type {number[][]} */
  const byColor = colors.map(() => []);
  let first = 0;
  for (const length of run.lengths) {
    if (frame < length) {
      const now = (first + frame) * SAMPLE_BYTES;
      const next = frame + 1 < length ? now + SAMPLE_BYTES : now;
      /** @param {number} at */
      const blend = (at) => samples.getUint16(now + at, true) * (1 - share) + samples.getUint16(next + at, true) * share;
      const levels = samples.getUint8(next + 4);
      byColor[bySpeed ? 15 - (levels >> 4) : levels & 15].push(blend(0), blend(2));
    }
    first += length;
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

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.fillStyle = "#d5dae0";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(scale() * devicePixelRatio, up * scale() * devicePixelRatio);
  pen.translate(-view.x, -view.y);
  drawFloor(1 / scale());
  drawPeople(1 / scale());
}

function describe() {
  const seconds = time < run.duration ? Math.floor(time) + 1 : run.departures.length;
  const inside = run.departures.slice(0, seconds).reduce((rest, gone) => rest - gone, run.people);
  const shown = run.every > 1 ? `, of whom one in ${run.every} is shown` : "";
  element("status", HTMLElement).textContent = `${time.toFixed(1)} s: ${inside.toLocaleString("en")} people inside${shown}`;
  const bySpeed = measure.value === "speed";
  element("ramp", HTMLElement).style.background = `linear-gradient(to ${bySpeed ? "left" : "right"}, ${colors.join()})`;
  element("top", HTMLElement).textContent = bySpeed ? `${run.tops.speed.toFixed(1)} m/s` : `${run.tops.density} people/m²`;
  playButton.textContent = isPlaying ? "Pause" : "Play";
  slider.valueAsNumber = time;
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
requestAnimationFrame((now) => advance(now, now));
