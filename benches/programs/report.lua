---@param count integer
local function csv(count)
  local lines = {}
  for i = 0, count - 1 do
    local state = i % 3 == 0 and "pago" or "aberto"
    lines[i + 1] = string.format("%d,cliente número %d, %d.%d,%s\n", i, i * 7 % 500, i * i % 9973, i % 10, state)
  end
  return table.concat(lines)
end

local totals = {}
for line in csv(150000):gmatch("[^\n]+") do
  local fields = {}
  for field in line:gmatch("[^,]+") do fields[#fields + 1] = field end
  if fields[4]:upper() == "ABERTO" and tonumber(fields[1]) % 7 ~= 0 then
    totals[fields[2]] = (totals[fields[2]] or 0) + tonumber(fields[3])
  end
end
local names, output = {}, {}
for name in pairs(totals) do names[#names + 1] = name end
table.sort(names)
for i, name in ipairs(names) do output[i] = string.format("%s: %.1f", name:gsub("número", "nº"), totals[name]) end
print(table.concat(output, "\n", 1, 3))
