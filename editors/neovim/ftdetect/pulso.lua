vim.filetype.add({ extension = { pulso = "pulso" } })
