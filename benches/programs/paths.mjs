/** @template T */
class Queue {
  /** @type {T[]} */
  items = [];

  /** @param {(a: T, b: T) => boolean} before */
  constructor(before) {
    this.before = before;
  }

  /** @param {T} item */
  put(item) {
    const items = this.items;
    let i = items.push(item) - 1;
    while (i > 0 && this.before(items[i], items[(i - 1) >> 1])) {
      const parent = (i - 1) >> 1;
      [items[i], items[parent]] = [items[parent], items[i]];
      i = parent;
    }
  }

  take() {
    const items = this.items;
    const last = items.pop();
    if (last === undefined || items.length === 0) return last;
    const first = items[0];
    items[0] = last;
    for (let i = 0; 2 * i + 1 < items.length;) {
      let child = 2 * i + 1;
      if (child + 1 < items.length && this.before(items[child + 1], items[child])) child++;
      if (!this.before(items[child], items[i])) break;
      [items[i], items[child]] = [items[child], items[i]];
      i = child;
    }
    return first;
  }
}

const SIDE = 450;
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

const costs = Array.from({ length: SIDE * SIDE }, (_, i) => (((i * i) % 1013) % 9) + 1);
const best = costs.map(() => Infinity);
/** @type {Queue<[number, number]>} */
const queue = new Queue((a, b) => a[0] < b[0]);
best[0] = 0;
queue.put([0, 0]);
for (let item = queue.take(); item; item = queue.take()) {
  const [cost, square] = item;
  if (cost > best[square]) continue;
  for (const [dx, dy] of DIRECTIONS) {
    const x = (square % SIDE) + dx,
      y = Math.trunc(square / SIDE) + dy;
    if (x < 0 || x >= SIDE || y < 0 || y >= SIDE) continue;
    const neighbour = y * SIDE + x;
    const total = cost + costs[neighbour];
    if (total < best[neighbour]) {
      best[neighbour] = total;
      queue.put([total, neighbour]);
    }
  }
}
console.log(best.reduce((sum, cost) => sum + cost));
