---@param code table[]
local function execute(code)
  local stack, memory, pc = { 0 }, { [0] = 0, 0 }, 1
  while code[pc] do
    local instruction = code[pc]
    local kind = instruction[1]
    pc = pc + 1
    if kind == "constant" then
      stack[#stack + 1] = instruction[2]
    elseif kind == "load" then
      stack[#stack + 1] = memory[instruction[2]]
    elseif kind == "store" then
      memory[instruction[2]], stack[#stack] = stack[#stack], nil
    elseif kind == "jump" then
      if stack[#stack] ~= 0 then pc = instruction[2] end
      stack[#stack] = nil
    else
      local top = #stack
      local a, b = stack[top - 1], stack[top]
      stack[top] = nil
      stack[top - 1] = kind == "add" and a + b or kind == "rest" and a % b or a < b and 1 or 0
    end
  end
  return memory[1]
end

print(execute({
  { "load", 0 }, { "constant", 7 }, { "rest" }, { "load", 1 }, { "add" }, { "store", 1 },
  { "load", 0 }, { "constant", 1 }, { "add" }, { "store", 0 },
  { "load", 0 }, { "constant", 500000 }, { "less" }, { "jump", 1 },
}))
