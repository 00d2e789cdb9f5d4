// JavaScript compares objects by identity, so a square's key is an integer, which is less work.
const SIDE = 150;
const rows = Array.from({ length: SIDE }, (_, i) =>
  Array.from({ length: SIDE }, (_, j) => ((i * i + 3 * j * j + i * j) % 11 === 4 ? "#" : ".")).join(
    "",
  ),
);

function distances() {
  const seen = new Map([[0, 0]]);
  const queue = [{ row: 0, column: 0 }];
  for (const { row, column } of queue) {
    const distance = seen.get(row * 1000 + column) ?? 0;
    for (const [di, dj] of [
      [0, 1],
      [1, 0],
      [0, -1],
      [-1, 0],
    ]) {
      const i = row + di,
        j = column + dj;
      if (i < 0 || j < 0 || i >= SIDE || j >= SIDE) continue;
      if (rows[i][j] !== "#" && !seen.has(i * 1000 + j)) {
        seen.set(i * 1000 + j, distance + 1);
        queue.push({ row: i, column: j });
      }
    }
  }
  return seen;
}

let sum = 0;
for (let turn = 0; turn < 12; turn++) {
  for (const distance of distances().values()) sum += distance;
}
console.log(sum);
