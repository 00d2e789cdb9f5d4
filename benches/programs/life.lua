-- Lua has no tuple keys, so a cell is packed into one integer, which is less work.
local WIDTH, MIDDLE = 10007, 5000

---@param x integer
---@param y integer
local function key(x, y) return (x + MIDDLE) * WIDTH + y + MIDDLE end

---@param alive table<integer, boolean>
local function generation(alive)
  local neighbours = {}
  for cell in pairs(alive) do
    for dx = -1, 1 do
      for dy = -1, 1 do
        if dx ~= 0 or dy ~= 0 then
          local other = cell + dx * WIDTH + dy
          neighbours[other] = (neighbours[other] or 0) + 1
        end
      end
    end
  end
  local new = {}
  for cell, n in pairs(neighbours) do
    if n == 3 or n == 2 and alive[cell] then new[cell] = true end
  end
  return new
end

local alive = {}
for _, cell in ipairs({ { 1, 0 }, { 3, 1 }, { 0, 2 }, { 1, 2 }, { 4, 2 }, { 5, 2 }, { 6, 2 } }) do
  alive[key(cell[1], cell[2])] = true
end
for _ = 1, 1500 do alive = generation(alive) end
local count = 0
for _ in pairs(alive) do count = count + 1 end
print(count)
