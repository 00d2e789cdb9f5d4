local SYLLABLES = { "ca", "de", "pro", "va", "ção", "tes", "te", "pul", "so", "ré", "li", "mã" }

---@param count integer
local function lines(count)
  local seed, all = 7, {}
  for i = 1, count do
    local words = {}
    for j = 1, 12 do
      local word = ""
      seed = seed * 48271 % 2147483647
      local rest = seed
      for _ = 0, seed % 4 do
        rest = rest // 12
        word = word .. SYLLABLES[rest % 12 + 1]
      end
      words[j] = word
    end
    all[i] = table.concat(words, " ")
  end
  return all
end

local book, counts = lines(20000), {}
for _ = 1, 6 do
  for i = 1, #book do
    for word in book[i]:gmatch("%S+") do counts[word] = (counts[word] or 0) + 1 end
  end
end
local words = {}
for word in pairs(counts) do words[#words + 1] = word end
table.sort(words, function(a, b)
  if counts[a] ~= counts[b] then return counts[a] > counts[b] end
  return a < b
end)
print(#words)
for i = 1, 3 do print(words[i] .. " " .. counts[words[i]]) end
