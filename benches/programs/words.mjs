const SYLLABLES = ["ca", "de", "pro", "va", "ção", "tes", "te", "pul", "so", "ré", "li", "mã"];

let seed = 7;
function newWord() {
  seed = (seed * 48271) % 2147483647;
  let [word, rest] = ["", seed];
  for (let i = 0; i <= seed % 4; i++) {
    rest = Math.trunc(rest / 12);
    word += SYLLABLES[rest % 12];
  }
  return word;
}

const book = Array.from({ length: 20_000 }, () => Array.from({ length: 12 }, newWord).join(" "));
/** @type {Map<string, number>} */
const counts = new Map();
for (let turn = 0; turn < 6; turn++) {
  for (const line of book) {
    for (const word of line.split(/\s+/)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
}
console.log(counts.size);
const sorted = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
for (const [word, n] of sorted.slice(0, 3)) console.log(`${word} ${n}`);
