-- Starts prova-lsp for Pulso files, and defines :Prova.
if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Prova needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.lsp.enable("prova")

local actions = { "nearest", "file", "all", "coverage", "last", "cancel", "live" }

vim.api.nvim_create_user_command("Prova", function(call)
  local action = call.fargs[1] or "nearest"
  if not vim.list_contains(actions, action) then
    vim.notify(":Prova " .. table.concat(actions, " | "), vim.log.levels.ERROR)
    return
  end
  require("prova")[action]()
end, {
  nargs = "?",
  desc = "Run Pulso tests",
  complete = function(prefix)
    return vim.tbl_filter(function(action)
      return vim.startswith(action, prefix)
    end, actions)
  end,
})
