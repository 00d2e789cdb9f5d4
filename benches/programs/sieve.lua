---@param limit integer
local function primes(limit)
  local composite = {}
  for n = 1, limit do composite[n] = false end
  local found = {}
  for n = 2, limit do
    if not composite[n] then
      found[#found + 1] = n
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return found
end

local sum, widest = 0, 0
for turn = 0, 29 do
  local previous, found = 2, primes(300000 + turn)
  for i = 1, #found do
    local p = found[i]
    sum = sum + p
    if p - previous > widest then widest = p - previous end
    previous = p
  end
end
print(string.format("%d %d", sum, widest))
