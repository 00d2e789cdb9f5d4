---@param node table
---@param names table<string, integer>
local function evaluate(node, names)
  local kind = node.kind
  if kind == "number" then
    return node.value
  elseif kind == "name" then
    return names[node.name]
  elseif kind == "operation" then
    local x, y, operator = evaluate(node.a, names), evaluate(node.b, names), node.operator
    if operator == "+" then return x + y end
    if operator == "*" then return x * y end
    if operator == "/" then return x // y end
    if operator == "%" then return x % y end
    return x < y and 1 or 0
  elseif kind == "assign" then
    names[node.name] = evaluate(node.value, names)
  elseif kind == "if" then
    return evaluate(evaluate(node.condition, names) ~= 0 and node.yes or node.no, names)
  elseif kind == "while" then
    while evaluate(node.condition, names) ~= 0 do evaluate(node.body, names) end
  else
    for i = 1, #node do evaluate(node[i], names) end
  end
  return 0
end

---@param value integer
local function number(value) return { kind = "number", value = value } end

---@param text string
local function name(text) return { kind = "name", name = text } end

---@param operator string
---@param a table
---@param b table
local function operation(operator, a, b) return { kind = "operation", operator = operator, a = a, b = b } end

---@param text string
---@param value table
local function assign(text, value) return { kind = "assign", name = text, value = value } end

---@param condition table
---@param body table
local function loop(condition, body) return { kind = "while", condition = condition, body = body } end

---@param text string
---@param operator string
---@param n integer
local function with(text, operator, n) return operation(operator, name(text), number(n)) end

local triple = operation("+", with("n", "*", 3), number(1))
local step = {
  kind = "block",
  assign("n", { kind = "if", condition = with("n", "%", 2), yes = triple, no = with("n", "/", 2) }),
  assign("contagem", with("contagem", "+", 1)),
}
local program = loop(with("inicio", "<", 6000), {
  kind = "block",
  assign("n", name("inicio")),
  loop(operation("<", number(1), name("n")), step),
  assign("inicio", with("inicio", "+", 1)),
})
local names = { inicio = 1, contagem = 0 }
evaluate(program, names)
print(names.contagem)
