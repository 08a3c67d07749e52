// Gamepads, in the W3C's standard layout.

const BUTTONS = `south east west north leftShoulder rightShoulder leftTrigger rightTrigger
  select start leftStick rightStick up down left right`.split(/\s+/);
const AXES = ["leftX", "leftY", "rightX", "rightY"];

/** Each pad's values as they last were, by its number. @type {Map<number, Map<string, number>>} */
const known = new Map();

/** @returns {Gamepad[]} */
function connectedPads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // A frame may be forbidden the pads, and some browsers give them only to a page that came by HTTPS.
    return [];
  }
}

/** @returns {object[]} an event for each control that has changed since the last call */
export function readPads() {
  const events = [];
  const pads = connectedPads();
  for (const index of known.keys()) {
    if (pads.some((pad) => pad.index === index)) continue;
    known.delete(index);
    events.push({ unplugged: index });
  }
  for (const { index, buttons, axes } of pads) {
    const last = known.get(index) ?? new Map();
    known.set(index, last);
    const values = [
      ...BUTTONS.map((name, at) => ({ name, value: buttons[at]?.value ?? 0 })),
      // A browser's Y axes run downward.
      ...AXES.map((name, at) => ({ name, value: (axes[at] ?? 0) * (name.endsWith("Y") ? -1 : 1) })),
    ];
    for (const { name, value } of values.filter(({ name, value }) => value !== (last.get(name) ?? 0))) {
      last.set(name, value);
      events.push({ pad: [index, `pad:${name}`, value] });
    }
  }
  return events;
}
