/** @param {number} limit */
function primes(limit) {
  const composite = new Array(limit + 1).fill(false);
  const found = [];
  for (let n = 2; n <= limit; n++) {
    if (composite[n]) continue;
    found.push(n);
    for (let multiple = n * n; multiple <= limit; multiple += n) composite[multiple] = true;
  }
  return found;
}

let [sum, widest] = [0, 0];
for (let turn = 0; turn < 30; turn++) {
  let previous = 2;
  for (const p of primes(300_000 + turn)) {
    sum += p;
    if (p - previous > widest) widest = p - previous;
    previous = p;
  }
}
console.log(`${sum} ${widest}`);
