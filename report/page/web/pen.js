// The shapes that the map is made of.

/** @param {Pen} pen @param {Point[]} curve Its ends and, if it is arched, a control point between them. */
export function stroke(pen, curve, arched = false) {
  const [x, y] = curve[curve.length - 1];
  pen.beginPath();
  pen.moveTo(curve[0][0], curve[0][1]);
  if (arched) pen.quadraticCurveTo(curve[1][0], curve[1][1], x, y);
  else pen.lineTo(x, y);
  pen.stroke();
}

/** @param {Pen} pen @param {Point} at @param {number} radius */
export function circle(pen, at, radius) {
  pen.beginPath();
  pen.arc(at[0], at[1], radius, 0, 2 * Math.PI);
}

/** @param {Pen} pen @param {Point} at @param {number} radius */
export function dot(pen, at, radius) {
  if (radius < 2) {
    pen.fillRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius);
  } else {
    circle(pen, at, radius);
    pen.fill();
  }
}
