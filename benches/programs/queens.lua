local abs = math.abs
local Board = {}
Board.__index = Board

---@param column integer
function Board:safe(column)
  local columns = self.columns
  local row = #columns + 1
  for i = 1, row - 1 do
    local other = columns[i]
    if other == column or abs(other - column) == row - i then return false end
  end
  return true
end

function Board:solutions()
  local columns = self.columns
  if #columns == self.side then return 1 end
  local total = 0
  for column = 1, self.side do
    if self:safe(column) then
      columns[#columns + 1] = column
      total = total + self:solutions()
      columns[#columns] = nil
    end
  end
  return total
end

print(setmetatable({ side = 11, columns = {} }, Board):solutions())
