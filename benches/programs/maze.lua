-- Lua compares tables by identity, so a square's key is an integer, which is less work.
---@param side integer
local function maze(side)
  local rows = {}
  for i = 0, side - 1 do
    local row = {}
    for j = 0, side - 1 do row[j + 1] = (i * i + 3 * j * j + i * j) % 11 == 4 and "#" or "." end
    rows[i + 1] = table.concat(row)
  end
  return rows
end

---@param rows string[]
local function distances(rows)
  local seen, queue, head = { [0] = 0 }, { { row = 0, column = 0 } }, 1
  while queue[head] do
    local square = queue[head]
    head = head + 1
    local distance = seen[square.row * 1000 + square.column]
    for _, step in ipairs({ { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }) do
      local i, j = square.row + step[1], square.column + step[2]
      if i >= 0 and j >= 0 and i < #rows and j < #rows then
        if rows[i + 1]:sub(j + 1, j + 1) ~= "#" and not seen[i * 1000 + j] then
          seen[i * 1000 + j] = distance + 1
          queue[#queue + 1] = { row = i, column = j }
        end
      end
    end
  end
  return seen
end

local rows, sum = maze(150), 0
for _ = 1, 12 do
  for _, distance in pairs(distances(rows)) do sum = sum + distance end
end
print(sum)
