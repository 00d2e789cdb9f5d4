-- The language server's configuration. Override any of it with vim.lsp.config("prova", { … }).

---@type vim.lsp.Config
return {
  cmd = { "prova-lsp", "--stdio" },
  filetypes = { "pulso" },
  root_markers = { "prova.toml", ".git" },
  on_attach = function(_, buffer)
    require("prova").show_lenses(buffer)
  end,
  commands = {
    ["prova.debugTest"] = function(command, context)
      require("prova").debug(command, context.bufnr)
    end,
    ["prova.debugProgram"] = function(command, context)
      require("prova").debug(command, context.bufnr)
    end,
  },
}
