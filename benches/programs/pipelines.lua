---@param list any[]
---@param f function
local function filter(list, f)
  local new, n = {}, 0
  for i = 1, #list do
    local item = list[i]
    if f(item) then
      n = n + 1
      new[n] = item
    end
  end
  return new
end

---@param list any[]
---@param f function
local function map(list, f)
  local new = {}
  for i = 1, #list do new[i] = f(list[i]) end
  return new
end

---@param list any[]
---@param total any
---@param f function
local function reduce(list, total, f)
  for i = 1, #list do total = f(total, list[i]) end
  return total
end

local sales = {}
for i = 0, 19999 do sales[i + 1] = { shop = i * 7 % 50, price = i * i % 997, quantity = i % 5 + 1 } end
local total = 0
for cut = 0, 149 do
  local dear = filter(sales, function(s) return s.price > cut end)
  local values = map(dear, function(s) return s.price * s.quantity end)
  local kept = filter(values, function(value) return value % 3 ~= 0 end)
  total = total + reduce(kept, 0, function(sum, value) return sum + value end)
end
print(total)

local groups = {}
for _, sale in ipairs(sales) do
  groups[sale.shop] = groups[sale.shop] or {}
  table.insert(groups[sale.shop], sale)
end
local largest = 0
for _, group in pairs(groups) do
  table.sort(group, function(a, b) return a.price * a.quantity > b.price * b.quantity end)
  local top = table.move(group, 1, 10, 1, {})
  largest = largest + reduce(top, 0, function(sum, s) return sum + s.price * s.quantity end)
end
print(largest)
