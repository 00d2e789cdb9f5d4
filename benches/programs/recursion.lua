---@param n integer
local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end

---@param x integer
---@param y integer
---@param z integer
local function tak(x, y, z)
  if y >= x then return z end
  return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y))
end

print(fib(33))
print(tak(27, 18, 9))
