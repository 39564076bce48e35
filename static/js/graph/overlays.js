// What floats over the graph while it is being edited.

import { taskRef } from "../format.js";
import { html } from "../html.js";
import { handleOf } from "./camera-targets.js";
import { portOf } from "./edge-routing.js";
import { PITCH, SHOWS, clamp } from "./geometry.js";
import { cardOf } from "./scene.js";
import { iconButton } from "./toolbar.js";

/** @import { Camera } from "./camera.js" */
/** @import { EdgeEditor } from "./edge-editor.js" */
/** @import { Highlighting } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Renderer } from "./renderer.js" */

/** This is half the greatest width of a note, as in graph-controls.css, and a margin. */
const NOTE_REACH = 168;
const NOTE_HEIGHT = 110;

/** @param {{ renderer: Renderer, edgeEditor: EdgeEditor, highlighting: Highlighting, marquee: Rect | null }} props */
export function Overlays({ renderer, edgeEditor, highlighting, marquee }) {
  return html`
    ${marquee && html`<div class="graph-marquee" style=${boxStyle(marquee)} />`}
    ${waveHeadings(renderer)} ${linkPreview(edgeEditor, renderer.camera)}
    ${edgeNote(edgeEditor, highlighting, renderer.camera)} ${refusalNote(edgeEditor, renderer)}
  `;
}

/**
 * Once a wave's heading has scrolled off the top, a copy stays in view.
 * @param {Renderer} renderer
 */
function waveHeadings({ scene, camera }) {
  const first = scene?.captions[0];
  const top = camera.clear.y - 8;
  if (!first?.band || camera.zoom < SHOWS.icons || camera.toScreen(first).y > top - 16) return null;
  const from = Math.max(0, Math.floor(camera.visible.x / PITCH));
  const inView = scene?.captions.slice(from, from + Math.ceil(camera.visible.width / PITCH) + 1);
  return inView?.map((caption) => {
    const style = { left: `${camera.toScreen(caption).x}px`, top: `${top}px` };
    return html`<span class="graph-wave" style=${style}>${caption.text}</span>`;
  });
}

/** @param {EdgeEditor} edgeEditor @param {Camera} camera */
function linkPreview({ linking }, camera) {
  if (!linking) return null;
  const { source, target, to } = linking;
  const a = camera.toScreen({ x: source.x + source.width, y: portOf(source) });
  const b = camera.toScreen(target ? { x: target.x, y: portOf(target) } : to);
  const bend = Math.max(32, Math.abs(b.x - a.x) / 2);
  return html`
    <svg class="graph-link" aria-hidden="true">
      <path d="M${a.x} ${a.y}C${a.x + bend} ${a.y} ${b.x - bend} ${b.y} ${b.x} ${b.y}" />
      <circle cx=${b.x} cy=${b.y} r="4" />
    </svg>
    ${target && html`<div class="graph-target" style=${boxStyle(onScreen(cardOf(target), camera))} />`}
    <p class="graph-note graph-hint" role="status">
      ${target ? `${taskRef(target.id)} will wait for ${taskRef(source.id)}` : `Choose the task that waits for ${taskRef(source.id)}`}
      <kbd>Esc</kbd>
    </p>
  `;
}

/** @param {EdgeEditor} edgeEditor @param {Highlighting} highlighting @param {Camera} camera */
function edgeNote(edgeEditor, { selectedEdge }, camera) {
  if (!selectedEdge || !edgeEditor.edgePoint) return null;
  const style = noteStyle(
    { ...camera.toScreen(edgeEditor.edgePoint), width: 0, height: 0 },
    camera,
  );
  return html`<p class="graph-note is-pinned" role="status" style=${style}>
    ${`${taskRef(selectedEdge.target.id)} waits for ${taskRef(selectedEdge.source.id)}`}${selectedEdge.implied && ", by the plan's order"}
    ${
      edgeEditor.enabled &&
      html`<button class="button" onClick=${() => edgeEditor.removeSelectedEdge()}>
        Remove edge
      </button>`
    }
  </p>`;
}

/** @param {EdgeEditor} edgeEditor @param {Renderer} renderer */
function refusalNote(edgeEditor, { scene, camera }) {
  if (!edgeEditor.refusal) return null;
  const node = scene?.nodeOf.get(edgeEditor.refusal.id);
  const style = noteStyle(node ? onScreen(handleOf(node), camera) : camera.clear, camera);
  return html`<p class="graph-note is-pinned" role="alert" data-look="failed" style=${style}>
    <span>${edgeEditor.refusal.message}</span>
    ${iconButton("close", "Dismiss", () => edgeEditor.dismiss())}
  </p>`;
}

/**
 * A note goes above its subject, since edges that double back run below. It stays on screen.
 * @param {Rect} beside @param {Camera} camera
 */
function noteStyle({ x, y, width, height }, camera) {
  const reach = Math.min(NOTE_REACH, camera.width / 2);
  const left = `${clamp(x + width / 2, reach, camera.width - reach)}px`;
  if (y > camera.clear.y + NOTE_HEIGHT) {
    return { left, bottom: `${Math.max(12, camera.height - y + 12)}px` };
  }
  return { left, top: `${clamp(y + height + 24, camera.clear.y, camera.height - NOTE_HEIGHT)}px` };
}

/** @param {Rect} rect @param {Camera} camera @returns {Rect} */
const onScreen = (rect, camera) => ({
  ...camera.toScreen(rect),
  width: rect.width * camera.zoom,
  height: rect.height * camera.zoom,
});

/** @param {Rect} rect */
const boxStyle = ({ x, y, width, height }) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});
