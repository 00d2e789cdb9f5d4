const sales = Array.from({ length: 20_000 }, (_, i) => ({
  shop: (i * 7) % 50,
  price: (i * i) % 997,
  quantity: (i % 5) + 1,
}));
let total = 0;
for (let cut = 0; cut < 150; cut++) {
  total += sales
    .filter((s) => s.price > cut)
    .map((s) => s.price * s.quantity)
    .filter((value) => value % 3 !== 0)
    .reduce((sum, value) => sum + value, 0);
}
console.log(total);

/** @type {Map<number, typeof sales>} */
const groups = new Map();
for (const sale of sales) {
  if (!groups.get(sale.shop)?.push(sale)) groups.set(sale.shop, [sale]);
}
let largest = 0;
for (const group of groups.values()) {
  group.sort((a, b) => b.price * b.quantity - a.price * a.quantity);
  largest += group.slice(0, 10).reduce((sum, s) => sum + s.price * s.quantity, 0);
}
console.log(largest);
