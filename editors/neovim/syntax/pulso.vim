" Syntax colouring for Pulso.
if exists('b:current_syntax')
  finish
endif

syntax keyword pulsoKeyword seja var funcao função retorne pare continue tente capture
syntax keyword pulsoConditional se senao senão escolha
syntax keyword pulsoRepeat enquanto para em
syntax keyword pulsoConstant verdadeiro falso nulo isto

" These are keywords only where a declaration starts.
syntax match pulsoKeyword /\<\%(teste\|grupo\|propriedade\|medida\)\ze\s\+r\?"/
syntax match pulsoKeyword /^\s*\zs\%(antes\|depois\)\ze\s*{/
syntax match pulsoKeyword /\<\%(registro\|enum\|tipo\)\ze\s\+[[:upper:]]/
syntax match pulsoInclude /\<importe\ze\s*["{]\|\<de\ze\s*"\|\<\%(exporte\|como\)\ze\s\+\K/

syntax match pulsoType /\<[[:upper:]]\k*/
syntax match pulsoAttribute /@\k\+/
syntax match pulsoNumber /\<\%(0x[0-9a-fA-F_]\+\|0b[01_]\+\|\d[0-9_]*\%(\.\d[0-9_]*\)\?\%([eE][+-]\?\d\+\)\?\)\>/

syntax match pulsoEscape /\\\%([nrt0\\"$]\|u{\x\+}\)/ contained
syntax region pulsoInterpolation matchgroup=Special start=/\${/ end=/}/ oneline contained contains=TOP
syntax region pulsoText start=/"/ end=/"\|$/ contains=pulsoEscape,pulsoInterpolation
syntax region pulsoText start=/"""/ end=/"""/ contains=pulsoEscape,pulsoInterpolation
syntax region pulsoText start=/\<r"/ end=/"\|$/
syntax region pulsoText start=/\<r"""/ end=/"""/

syntax match pulsoComment "//.*\|\%^#!.*" contains=@Spell
syntax region pulsoBlockComment start="/\*" end="\*/" contains=pulsoBlockComment,@Spell
syntax sync minlines=200

highlight default link pulsoKeyword Keyword
highlight default link pulsoConditional Conditional
highlight default link pulsoRepeat Repeat
highlight default link pulsoConstant Constant
highlight default link pulsoInclude Include
highlight default link pulsoType Type
highlight default link pulsoAttribute PreProc
highlight default link pulsoNumber Number
highlight default link pulsoEscape SpecialChar
highlight default link pulsoText String
highlight default link pulsoComment Comment
highlight default link pulsoBlockComment Comment

let b:current_syntax = 'pulso'
