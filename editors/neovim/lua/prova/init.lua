-- What :Prova does. The server runs the tests, and shows results as lenses, diagnostics and hovers.
local M = {}

---@class prova.Selection
---@field root string
---@field include? string[]
---@field coverage? boolean

---@class prova.TestItem
---@field id string
---@field range lsp.Range

---@class prova.TestFile
---@field root string
---@field id string
---@field tests prova.TestItem[]

---@type prova.Selection?
local last_selection

---@param portuguese string
---@param english string
local function warn(portuguese, english)
  vim.notify(vim.startswith(vim.v.lang, "en") and english or portuguese, vim.log.levels.WARN)
end

--- Sends a request to the buffer's server, or else to any.
---@param method string
---@param params table
---@param on_result? fun(result: any)
---@param buffer? integer
local function request(method, params, on_result, buffer)
  local client = vim.lsp.get_clients({ name = "prova", bufnr = buffer or 0 })[1]
    or vim.lsp.get_clients({ name = "prova" })[1]
  if not client then
    return warn("O prova-lsp não está em execução", "prova-lsp is not running")
  end
  client:request(method, params, function(err, result)
    if err then
      vim.notify(err.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end, buffer)
end

---@param command string
---@param argument? table
local function execute(command, argument)
  request("workspace/executeCommand", { command = command, arguments = { argument } })
end

--- Runs what `choose` picks from the tests of the current file.
---@param choose fun(file: prova.TestFile): string[]?
---@param coverage? boolean
local function run(choose, coverage)
  request("prova/listTests", { uri = vim.uri_from_bufnr(0) }, function(result)
    local file = result.files[1]
    local include = file and choose(file)
    if include and #file.tests == 0 or not file then
      return warn("Este arquivo não tem testes", "This file has no tests")
    end
    last_selection = { root = file.root, include = include, coverage = coverage }
    M.last()
  end)
end

--- The innermost test or group around `line`, else the last one above it, else the file.
---@param file prova.TestFile
---@param line integer
---@return string
local function nearest_id(file, line)
  local around, above ---@type prova.TestItem?, prova.TestItem?
  for _, test in ipairs(file.tests) do
    -- Rows that are computed, or that share a line with their table, leave the choice to the table.
    local is_new_place = not above or test.range.start.line > above.range.start.line
    if test.range.start.line <= line and is_new_place then
      above = test
      around = line <= test.range["end"].line and test or around
    end
  end
  return (around or above or file).id
end

function M.nearest()
  local line = vim.api.nvim_win_get_cursor(0)[1] - 1
  run(function(file)
    return { nearest_id(file, line) }
  end)
end

function M.file()
  run(function(file)
    return { file.id }
  end)
end

function M.all()
  run(function() end)
end

function M.coverage()
  run(function() end, true)
end

function M.last()
  if not last_selection then
    return M.nearest()
  end
  execute("prova.runTest", last_selection)
end

function M.cancel()
  execute("prova.cancelRuns")
end

function M.live()
  execute("prova.toggleLive")
end

--- Hands a Debug lens to nvim-dap.
---@param command lsp.Command
---@param buffer integer
function M.debug(command, buffer)
  local has_dap, dap = pcall(require, "dap")
  if not has_dap then
    return warn("Para depurar, instale o nvim-dap", "Install nvim-dap to debug")
  end
  local server = vim.lsp.config.prova.cmd[1]
  dap.adapters.prova = dap.adapters.prova or { type = "executable", command = server, args = { "--dap" } }
  request("workspace/executeCommand", { command = command.command, arguments = command.arguments }, function(launch)
    dap.run(vim.tbl_extend("keep", launch, { type = "prova", request = "launch", name = "Prova" }))
  end, buffer)
end

---@param buffer integer
function M.show_lenses(buffer)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  -- Neovim 0.11 does not refresh lenses by itself.
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave", "CursorHold" }, { buffer = buffer, callback = refresh })
  refresh()
end

return M
