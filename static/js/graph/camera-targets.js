// Where the camera goes when the graph opens, or when a card has to be shown.

import {
  CARD_WIDTH,
  ZOOMS,
  centre,
  clamp,
  covers,
  enclose,
  inflate,
  overlaps,
} from "./geometry.js";
import { cardOf } from "./scene.js";

/** @import { Camera, View } from "./camera.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */

/** The layout does not count a group's margins, so a picture may come out a little smaller. */
const LEAST_ZOOM = ZOOMS.overview * 0.9;
const NARROW = 1.4;
const CANDIDATES = 40;
/** Reading starts at the top left, so anywhere else has to be clearly better. */
const CORNER_BONUS = 1.6;

/** The graph is about dependencies, so an unlinked card counts for less. @param {Node} node */
const importance = ({ weight, ins, outs }) => (ins.length || outs.length ? weight : weight / 4);

/**
 * The graph opens on everything if that can be made out. Otherwise it opens on the busiest
 * screenful, across its whole width if possible.
 * @param {Scene} scene @param {Camera} camera @returns {View}
 */
export function openingView(scene, camera) {
  const whole = camera.fitting(scene.bounds);
  const across = camera.fitting({ ...scene.bounds, height: 1 }).zoom;
  // A narrow picture, as on a phone, is better scrolled than shrunk.
  const least = across > whole.zoom * NARROW ? ZOOMS.legible : LEAST_ZOOM;
  if (whole.zoom >= least) return whole;
  const zoom = across >= ZOOMS.legible ? across : ZOOMS.full;
  const candidates = scene.nodes
    .toSorted((a, b) => importance(b) - importance(a))
    .slice(0, CANDIDATES);
  const screens = [scene.bounds, ...candidates].map((node) =>
    screenful(camera, zoom, node, { x: 0.1, y: 0.3 }),
  );
  const scores = screens.map((screen) =>
    scene
      .nodesIn(screen)
      .reduce((sum, node) => sum + (covers(screen, node) ? importance(node) : 0), 0),
  );
  scores[0] *= CORNER_BONUS;
  return camera.centring(centre(screens[scores.indexOf(Math.max(...scores))]), zoom);
}

/**
 * Shows some cards: with the rest of the graph if it allows, or else by themselves, or the first.
 * @param {Node[]} nodes @param {Scene} scene @param {Camera} camera @returns {View}
 */
export function viewIncluding(nodes, scene, camera) {
  const area = enclose(nodes.map(handleOf));
  const [whole, own] = [camera.fitting(scene.bounds), camera.fitting(area)];
  if (whole.zoom >= Math.min(ZOOMS.legible, camera.destination.zoom * 0.8)) return whole;
  if (own.zoom >= camera.destination.zoom) return camera.showing(area);
  return own.zoom >= ZOOMS.legible ? own : viewShowing(nodes[0], camera);
}

/**
 * A card that is near comes just into view. One that is far or tiny is centred.
 * @param {Node} node @param {Camera} camera
 * @param {boolean} [opening] there is no view to keep yet, so any card outside it is far
 * @returns {View}
 */
export function viewShowing(node, camera, opening = false) {
  const card = handleOf(node);
  const { visible } = camera;
  const near = opening ? covers(visible, card) : overlaps(inflate(visible, 2 * CARD_WIDTH), card);
  const { zoom } = camera.destination;
  if (near && zoom >= LEAST_ZOOM) return camera.showing(card);
  const readable = zoom >= ZOOMS.legible ? zoom : ZOOMS.full;
  const anchor = { x: card.x + CARD_WIDTH / 2, y: centre(card).y };
  return camera.centring(centre(screenful(camera, readable, anchor, { x: 0.5, y: 0.5 })), readable);
}

/**
 * Returns a card, or the start of a group's header, which may be many screens wide.
 * @param {Node} node
 */
export function handleOf(node) {
  const { x, y, width, height } = cardOf(node);
  return { x, y, width: Math.min(width, 2 * CARD_WIDTH), height };
}

/**
 * Returns the screenful that has a point at a share of the screen, and wastes none on a margin.
 * @param {Camera} camera @param {number} zoom @param {Point} point @param {Point} share
 */
function screenful({ clear, bounds }, zoom, point, share) {
  const [width, height] = [clear.width / zoom, clear.height / zoom];
  /** @type {(at: number, start: number, extent: number, size: number) => number} */
  const within = (at, start, extent, size) =>
    extent < size ? start - (size - extent) / 2 : clamp(at, start, start + extent - size);
  return {
    x: within(point.x - width * share.x, bounds.x, bounds.width, width),
    y: within(point.y - height * share.y, bounds.y, bounds.height, height),
    width,
    height,
  };
}
