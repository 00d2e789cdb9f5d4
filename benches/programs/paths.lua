local Queue = {}
Queue.__index = Queue

---@param item any
function Queue:put(item)
  local items = self.items
  local i = #items + 1
  items[i] = item
  while i > 1 and self.before(items[i], items[i // 2]) do
    local parent = i // 2
    items[i], items[parent] = items[parent], items[i]
    i = parent
  end
end

function Queue:take()
  local items = self.items
  local last = items[#items]
  items[#items] = nil
  if #items == 0 then return last end
  local first = items[1]
  items[1] = last
  local i = 1
  while 2 * i <= #items do
    local child = 2 * i
    if child + 1 <= #items and self.before(items[child + 1], items[child]) then child = child + 1 end
    if not self.before(items[child], items[i]) then break end
    items[i], items[child] = items[child], items[i]
    i = child
  end
  return first
end

local SIDE = 450
local DIRECTIONS = { { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }

local costs, best = {}, {}
for i = 0, SIDE * SIDE - 1 do costs[i], best[i] = i * i % 1013 % 9 + 1, math.maxinteger end
local queue = setmetatable({ items = {}, before = function(a, b) return a[1] < b[1] end }, Queue)
best[0] = 0
queue:put({ 0, 0 })
for item in Queue.take, queue do
  local cost, square = item[1], item[2]
  if cost <= best[square] then
    for i = 1, #DIRECTIONS do
      local direction = DIRECTIONS[i]
      local x, y = square % SIDE + direction[1], square // SIDE + direction[2]
      if x >= 0 and x < SIDE and y >= 0 and y < SIDE then
        local neighbour = y * SIDE + x
        local new = cost + costs[neighbour]
        if new < best[neighbour] then
          best[neighbour] = new
          queue:put({ new, neighbour })
        end
      end
    end
  end
end
local sum = 0
for i = 0, #best do sum = sum + best[i] end
print(sum)
