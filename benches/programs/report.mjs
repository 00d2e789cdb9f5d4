let csv = "";
for (let i = 0; i < 150_000; i++) {
  const state = i % 3 === 0 ? "pago" : "aberto";
  csv += `${i},cliente número ${(i * 7) % 500}, ${(i * i) % 9973}.${i % 10},${state}\n`;
}

/** @type {Map<string, number>} */
const totals = new Map();
for (const line of csv.trimEnd().split("\n")) {
  const [id, name, amount, state] = line.split(",");
  if (state.toUpperCase() === "ABERTO" && Number(id) % 7 !== 0) {
    totals.set(name, (totals.get(name) ?? 0) + Number(amount.trim()));
  }
}
const names = [...totals.keys()].sort();
const output = names.map(
  (name) => `${name.replaceAll("número", "nº")}: ${totals.get(name)?.toFixed(1)}`,
);
console.log(output.slice(0, 3).join("\n"));
