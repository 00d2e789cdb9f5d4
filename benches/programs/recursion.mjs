/** @type {(n: number) => number} */
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));

/** @type {(x: number, y: number, z: number) => number} */
const tak = (x, y, z) => (y >= x ? z : tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)));

console.log(fib(33));
console.log(tak(27, 18, 9));
