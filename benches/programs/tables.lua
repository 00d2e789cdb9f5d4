local min = math.min

---@param n integer
---@param f function
local function fill(n, f)
  local list = {}
  for i = 1, n do list[i] = f(i - 1) end
  return list
end

---@param a integer[]
---@param b integer[]
local function distance(a, b)
  local d = fill(#a + 1, function(i) return fill(#b + 1, function(j) return i + j end) end)
  for i = 1, #a do
    for j = 1, #b do
      local swap = a[i] == b[j] and 0 or 1
      d[i + 1][j + 1] = min(min(d[i][j + 1], d[i + 1][j]) + 1, d[i][j] + swap)
    end
  end
  return d[#a + 1][#b + 1]
end

---@param a integer[][]
---@param b integer[][]
local function product(a, b)
  local n = #a
  local c = fill(n, function() return fill(n, function() return 0 end) end)
  for i = 1, n do
    for j = 1, n do
      local sum = 0
      for k = 1, n do sum = sum + a[i][k] * b[k][j] end
      c[i][j] = sum % 1009
    end
  end
  return c
end

print(distance(fill(1500, function(i) return i * i % 7 end), fill(1500, function(i) return i * 31 % 11 end)))
local m = fill(200, function(i) return fill(200, function(j) return (i * 7 + j * 3) % 10 end) end)
print(product(product(m, m), m)[18][43])
