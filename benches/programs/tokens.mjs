/** @type {(c: string) => boolean} */
const isLetter = (c) => (c >= "a" && c <= "z") || (c >= "A" && c <= "Z") || c >= "À";
/** @type {(c: string) => boolean} */
const isDigit = (c) => c >= "0" && c <= "9";

class Reader {
  position = 0;

  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }

  /** @param {(c: string) => boolean} accepts */
  span(accepts) {
    const start = this.position;
    while (this.position < this.source.length && accepts(this.source[this.position]))
      this.position++;
    return this.source.slice(start, this.position);
  }

  next() {
    this.span((c) => c === " " || c === "\n");
    if (this.position === this.source.length) return null;
    const c = this.source[this.position];
    if (isLetter(c)) return { kind: "name", text: this.span((c) => isLetter(c) || c === "_") };
    if (isDigit(c)) return { kind: "number", text: this.span(isDigit) };
    this.position++;
    return { kind: "sign", text: c };
  }
}

const source = "seja média_anual = (preço * 12 + comissão) / 365\nse ação > 9000 { é_válido }\n";
const reader = new Reader(source.repeat(25_000));
let [names, sum, signs] = [0, 0, 0];
for (let token = reader.next(); token; token = reader.next()) {
  if (token.kind === "name") names += token.text.length;
  else if (token.kind === "number") sum += Number(token.text);
  else signs++;
}
console.log(`${names} ${sum} ${signs}`);
