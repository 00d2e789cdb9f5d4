// JavaScript has no tuple keys, so a cell is packed into one integer, which is less work.
const [WIDTH, MIDDLE] = [10007, 5000];

/** @param {Set<number>} alive */
function generation(alive) {
  /** @type {Map<number, number>} */
  const neighbours = new Map();
  for (const cell of alive) {
    for (let dx = -1; dx <= 1; dx++) {
      for (let dy = -1; dy <= 1; dy++) {
        const other = cell + dx * WIDTH + dy;
        if (other !== cell) neighbours.set(other, (neighbours.get(other) ?? 0) + 1);
      }
    }
  }
  /** @type {Set<number>} */
  const next = new Set();
  for (const [cell, n] of neighbours) {
    if (n === 3 || (n === 2 && alive.has(cell))) next.add(cell);
  }
  return next;
}

const start = [
  [1, 0],
  [3, 1],
  [0, 2],
  [1, 2],
  [4, 2],
  [5, 2],
  [6, 2],
];
let alive = new Set(start.map(([x, y]) => (x + MIDDLE) * WIDTH + y + MIDDLE));
for (let turn = 0; turn < 1500; turn++) alive = generation(alive);
console.log(alive.size);
