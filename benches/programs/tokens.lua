-- Lua cannot index by character, so the reader keeps a byte position, which is less work.
local byte, codepoint = string.byte, utf8.codepoint

---@param c integer
local function is_letter(c) return c >= 97 and c <= 122 or c >= 65 and c <= 90 or c >= 192 end

---@param c integer
local function is_digit(c) return c >= 48 and c <= 57 end

---@param c integer
local function is_blank(c) return c == 32 or c == 10 end

---@param c integer
local function is_in_name(c) return is_letter(c) or c == 95 end

local Reader = {}
Reader.__index = Reader

---@param accepts fun(c: integer): boolean
function Reader:span(accepts)
  local source, start = self.source, self.position
  while self.position <= #source do
    local c = codepoint(source, self.position)
    if not accepts(c) then break end
    self.position = self.position + (c < 128 and 1 or 2)
  end
  return source:sub(start, self.position - 1)
end

function Reader:next()
  self:span(is_blank)
  if self.position > #self.source then return nil end
  local c = byte(self.source, self.position)
  if is_letter(c) then return { kind = "name", text = self:span(is_in_name) } end
  if is_digit(c) then return { kind = "number", text = self:span(is_digit) } end
  self.position = self.position + 1
  return { kind = "sign", text = string.char(c) }
end

local source = "seja média_anual = (preço * 12 + comissão) / 365\nse ação > 9000 { é_válido }\n"
local reader = setmetatable({ source = source:rep(25000), position = 1 }, Reader)
local names, sum, signs = 0, 0, 0
for token in Reader.next, reader do
  if token.kind == "name" then
    names = names + utf8.len(token.text)
  elseif token.kind == "number" then
    sum = sum + tonumber(token.text)
  else
    signs = signs + 1
  end
end
print(names .. " " .. sum .. " " .. signs)
