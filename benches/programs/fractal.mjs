/** @typedef {{ x: number, y: number }} Complex */

/** @type {(a: Complex, b: Complex) => Complex} */
const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });

/** @type {(z: Complex) => Complex} */
const square = (z) => ({ x: z.x * z.x - z.y * z.y, y: 2 * z.x * z.y });

/** @param {Complex} c */
function turns(c) {
  let z = { x: 0, y: 0 };
  for (let n = 0; n < 100; n++) {
    if (z.x * z.x + z.y * z.y > 4) return n;
    z = add(square(z), c);
  }
  return 100;
}

let total = 0;
for (let i = 0; i < 400; i++) {
  for (let j = 0; j < 400; j++) total += turns({ x: i / 160 - 2, y: j / 160 - 1.25 });
}
console.log(total);
