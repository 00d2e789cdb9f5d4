local max = math.max

---@param tree table|false
---@param new integer
local function with(tree, new)
  if not tree then return { false, new, false } end
  local value = tree[2]
  if new < value then return { with(tree[1], new), value, tree[3] } end
  if new > value then return { tree[1], value, with(tree[3], new) } end
  return tree
end

---@param tree table|false
local function height(tree)
  if not tree then return 0 end
  return 1 + max(height(tree[1]), height(tree[3]))
end

local seed, heights = 1, 0
for _ = 1, 10 do
  local tree = false
  for _ = 1, 20000 do
    seed = seed * 48271 % 2147483647
    tree = with(tree, seed % 100000)
  end
  heights = heights + height(tree)
end
print(heights)
