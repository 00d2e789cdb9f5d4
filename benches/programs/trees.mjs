/** @typedef {{ less: Tree, value: number, more: Tree } | null} Tree */

/** @type {(tree: Tree, added: number) => Tree} */
const insert = (tree, added) => {
  if (!tree) return { less: null, value: added, more: null };
  const { less, value, more } = tree;
  if (added < value) return { less: insert(less, added), value, more };
  return added > value ? { less, value, more: insert(more, added) } : tree;
};

/** @type {(tree: Tree) => number} */
const height = (tree) => (tree ? 1 + Math.max(height(tree.less), height(tree.more)) : 0);

let [seed, heights] = [1, 0];
for (let turn = 0; turn < 10; turn++) {
  /** @type {Tree} */
  let tree = null;
  for (let i = 0; i < 20_000; i++) {
    seed = (seed * 48271) % 2147483647;
    tree = insert(tree, seed % 100_000);
  }
  heights += height(tree);
}
console.log(heights);
