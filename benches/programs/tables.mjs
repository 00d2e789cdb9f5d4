/** @type {<T>(n: number, f: (i: number) => T) => T[]} */
const fill = (n, f) => {
  const list = [];
  for (let i = 0; i < n; i++) list.push(f(i));
  return list;
};

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => {
  const d = fill(a.length + 1, (i) => fill(b.length + 1, (j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 1] ? 0 : 1;
      d[i][j] = Math.min(Math.min(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + swap);
    }
  }
  return d[a.length][b.length];
};

/** @type {(a: number[][], b: number[][]) => number[][]} */
const product = (a, b) => {
  const n = a.length;
  const c = fill(n, () => fill(n, () => 0));
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum % 1009;
    }
  }
  return c;
};

console.log(
  distance(
    fill(1500, (i) => (i * i) % 7),
    fill(1500, (i) => (i * 31) % 11),
  ),
);
const m = fill(200, (i) => fill(200, (j) => (i * 7 + j * 3) % 10));
console.log(product(product(m, m), m)[17][42]);
