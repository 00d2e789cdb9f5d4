---@param ax number
---@param ay number
---@param bx number
---@param by number
local function add(ax, ay, bx, by) return ax + bx, ay + by end

---@param x number
---@param y number
local function square(x, y) return x * x - y * y, 2 * x * y end

---@param cx number
---@param cy number
local function turns(cx, cy)
  local x, y = 0.0, 0.0
  for n = 0, 99 do
    if x * x + y * y > 4 then return n end
    x, y = square(x, y)
    x, y = add(x, y, cx, cy)
  end
  return 100
end

local total = 0
for i = 0, 399 do
  for j = 0, 399 do total = total + turns(i / 160 - 2, j / 160 - 1.25) end
end
print(total)
