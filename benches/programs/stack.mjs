/** @param {[kind: string, operand: number][]} code */
function execute(code) {
  const [stack, memory] = [[0], [0, 0]];
  for (let pc = 0; pc < code.length;) {
    const instruction = code[pc++];
    const kind = instruction[0],
      operand = instruction[1];
    if (kind === "constant") stack.push(operand);
    else if (kind === "load") stack.push(memory[operand]);
    else if (kind === "store") memory[operand] = stack.pop() ?? 0;
    else if (kind === "jump") pc = stack.pop() === 0 ? pc : operand;
    else {
      const b = stack.pop() ?? 0,
        a = stack.pop() ?? 0;
      stack.push(kind === "add" ? a + b : kind === "rest" ? a % b : Number(a < b));
    }
  }
  return memory[1];
}

// prettier-ignore
console.log(execute([
  ["load", 0], ["constant", 7], ["rest", 0], ["load", 1], ["add", 0], ["store", 1],
  ["load", 0], ["constant", 1], ["add", 0], ["store", 0],
  ["load", 0], ["constant", 500_000], ["less", 0], ["jump", 0],
]));
