-- Drives the plug-in in a real Neovim: nvim --clean --headless -l plugin_test.lua PROJECT
-- PROJECT is a copy of editors/test-project, and prova-lsp is on PATH.
vim.opt.runtimepath:prepend(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0]))))
vim.cmd("filetype plugin on | syntax on | runtime! ftdetect/pulso.lua plugin/prova.lua")

---@param what string
---@param holds fun(): any
local function expect(what, holds)
  assert(vim.wait(60000, holds, 20), "never saw " .. what)
end

local messages = {}
vim.lsp.handlers["window/showMessage"] = function(_, params)
  table.insert(messages, params.message)
end

---@param command string
---@param summary string
local function run(command, summary)
  messages = {}
  vim.cmd(command)
  expect(summary, function()
    return messages[1]
  end)
  assert(messages[1] == summary, messages[1])
end

---@param text string
local function has_lens(text)
  return vim.inspect(vim.lsp.codelens.get({ bufnr = 0 })):find(text, 1, true)
end

local function failures()
  return vim.tbl_filter(function(diagnostic)
    return diagnostic.source == "prova"
  end, vim.diagnostic.get(0))
end

local path = vim.fs.joinpath(arg[1], "carrinho.pulso")
local saved = vim.fn.readfile(path)
vim.cmd.edit(vim.fn.fnameescape(path))
assert(vim.fn.synIDattr(vim.fn.synID(5, 1, 1), "name") == "pulsoKeyword")
assert(vim.fn.synIDattr(vim.fn.synID(5, 9, 1), "name") == "pulsoText")
expect("lenses", function()
  return has_lens("Run file")
end)

-- The line has two lenses, so Neovim asks which.
vim.ui.select = function(items, _, choose)
  choose(items[1])
end
vim.api.nvim_win_set_cursor(0, { 9, 0 })
run("lua vim.lsp.codelens.run()", "1 case · 0 passed · 1 failed")
expect("the failure on its assertion", function()
  return #failures() == 1 and failures()[1].lnum == 10
end)
expect("the result in the lens", function()
  return has_lens("FAILED")
end)

vim.api.nvim_win_set_cursor(0, { 11, 4 })
vim.lsp.buf.hover()
expect("the hover", function()
  return vim.b.lsp_floating_preview
end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, false)
assert(vim.list_contains(hover, "- expected: 25") and vim.list_contains(hover, "+ received: 35"), vim.inspect(hover))

run("Prova all", "4 cases · 3 passed · 1 failed")
vim.cmd("2substitute/+/-/")
vim.api.nvim_win_set_cursor(0, { 11, 4 })
run("Prova nearest", "1 case · 1 passed · 0 failed")
expect("the failure to go", function()
  return #failures() == 0
end)
vim.api.nvim_win_set_cursor(0, { 17, 4 })
run("Prova", "2 cases · 2 passed · 0 failed")
run("Prova file", "4 cases · 4 passed · 0 failed")

run("Prova coverage", "4 cases · 4 passed · 0 failed")

run("Prova live", "Live mode is on: each edit runs the tests that reach it")
vim.cmd("2substitute/-/*/")
expect("live failures", function()
  return #failures() == 3
end)
assert(vim.deep_equal(vim.fn.readfile(path), saved), "the file was saved")

local server = vim.lsp.get_clients({ name = "prova" })[1]
server:stop()
expect("the server to end", function()
  return server:is_stopped()
end)
print("Neovim: ok\n")
