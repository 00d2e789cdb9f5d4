/**
 * @typedef {{ kind: "number", value: number }
 *   | { kind: "name", name: string }
 *   | { kind: "operation", operator: string, a: Tree, b: Tree }
 *   | { kind: "assign", name: string, value: Tree }
 *   | { kind: "if", condition: Tree, yes: Tree, no: Tree }
 *   | { kind: "while", condition: Tree, body: Tree }
 *   | { kind: "block", nodes: Tree[] }} Tree
 */

/** @type {(node: Tree, names: Map<string, number>) => number} */
const evaluate = (node, names) => {
  switch (node.kind) {
    case "number":
      return node.value;
    case "name":
      return names.get(node.name) ?? 0;
    case "operation": {
      const x = evaluate(node.a, names),
        y = evaluate(node.b, names);
      if (node.operator === "+") return x + y;
      if (node.operator === "*") return x * y;
      if (node.operator === "/") return Math.trunc(x / y);
      if (node.operator === "%") return x % y;
      return x < y ? 1 : 0;
    }
    case "assign":
      names.set(node.name, evaluate(node.value, names));
      return 0;
    case "if":
      return evaluate(evaluate(node.condition, names) !== 0 ? node.yes : node.no, names);
    case "while":
      while (evaluate(node.condition, names) !== 0) evaluate(node.body, names);
      return 0;
    case "block":
      for (const child of node.nodes) evaluate(child, names);
      return 0;
  }
};

/** @type {(operand: Tree | string | number) => Tree} */
const tree = (operand) => {
  if (typeof operand === "string") return { kind: "name", name: operand };
  return typeof operand === "number" ? { kind: "number", value: operand } : operand;
};
/** @type {(a: Tree | string | number, operator: string, b: string | number) => Tree} */
const operation = (a, operator, b) => ({ kind: "operation", operator, a: tree(a), b: tree(b) });
/** @type {(name: string, value: Tree) => Tree} */
const assign = (name, value) => ({ kind: "assign", name, value });
/** @type {(condition: Tree, ...nodes: Tree[]) => Tree} */
const loop = (condition, ...nodes) => ({
  kind: "while",
  condition,
  body: { kind: "block", nodes },
});

const triple = operation(operation("n", "*", 3), "+", 1);
const program = loop(
  operation("inicio", "<", 6000),
  assign("n", tree("inicio")),
  loop(
    operation(1, "<", "n"),
    assign("n", {
      kind: "if",
      condition: operation("n", "%", 2),
      yes: triple,
      no: operation("n", "/", 2),
    }),
    assign("contagem", operation("contagem", "+", 1)),
  ),
  assign("inicio", operation("inicio", "+", 1)),
);
const names = new Map(Object.entries({ inicio: 1, contagem: 0 }));
evaluate(program, names);
console.log(names.get("contagem"));
