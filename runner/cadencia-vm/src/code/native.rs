//! The library functions that the VM implements, by their qualified names.
//!
//! Arguments are as the library declares them, with the receiver first and no default left out.
//! The library's other natives are instructions: `tamanho`, `Lista.adicionar`, `Mapa.obter`,
//! `Mapa.contem`, `Conjunto.contem`, `Conjunto.adicionar`, `conjunto_vazio`, `Inteiro.real`,
//! `Real.abs`, `Real.raiz`, `texto` and `simular`.

macro_rules! natives {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Native {
            $($(#[$doc])* $variant,)*
        }

        impl Native {
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

natives! {
    Print = "imprimir",
    PrintError = "imprimir_erro",
    ReadLine = "ler_linha",
    ReadInput = "ler_entrada",
    Repr = "repr",
    Copy = "copiar",
    Fail = "falhar",
    /// An `escolha` whose value was changed by a guard, so that no arm was left for it.
    FailNoArm = "falhar_sem_braco",
    Character = "caractere",

    IntPower = "Inteiro.potencia",
    IntInBase = "Inteiro.em_base",

    RealPower = "Real.potencia",
    RealExp = "Real.exp",
    RealLn = "Real.ln",
    RealSin = "Real.seno",
    RealCos = "Real.cosseno",
    RealTan = "Real.tangente",
    RealAtan2 = "Real.atan2",
    RealTruncate = "Real.truncar",
    RealFloor = "Real.piso",
    RealCeiling = "Real.teto",
    RealRound = "Real.arredondar",
    RealFormat = "Real.formatar",

    RangeContains = "Intervalo.contem",
    RangeReversed = "Intervalo.invertido",
    RangeStep = "Intervalo.passo",

    TextSlice = "Texto.fatia",
    TextLines = "Texto.linhas",
    TextWords = "Texto.palavras",
    TextSplit = "Texto.dividir",
    TextContains = "Texto.contem",
    TextStartsWith = "Texto.comeca_com",
    TextEndsWith = "Texto.termina_com",
    TextIndexOf = "Texto.indice_de",
    TextLastIndexOf = "Texto.ultimo_indice_de",
    TextCount = "Texto.contar",
    TextReplace = "Texto.substituir",
    TextUpper = "Texto.maiusculas",
    TextLower = "Texto.minusculas",
    TextTrim = "Texto.aparar",
    TextTrimStart = "Texto.aparar_inicio",
    TextTrimEnd = "Texto.aparar_fim",
    TextRepeat = "Texto.repetir",
    TextReversed = "Texto.invertido",
    TextToInt = "Texto.inteiro",
    TextToReal = "Texto.real",
    TextCode = "Texto.codigo",
    TextIsLetter = "Texto.eh_letra",
    TextIsDigit = "Texto.eh_digito",
    TextIsSpace = "Texto.eh_espaco",

    ListExtend = "Lista.estender",
    ListInsert = "Lista.inserir",
    ListRemoveAt = "Lista.remover_em",
    ListRemoveFirst = "Lista.remover_primeiro",
    ListRemoveLast = "Lista.remover_ultimo",
    ListClear = "Lista.limpar",
    ListSlice = "Lista.fatia",
    ListReversed = "Lista.invertida",
    ListSorted = "Lista.ordenada",
    ListSortedByKeys = "Lista._ordenada_pelas",
    ListSum = "Lista.somar",
    ListJoin = "Lista.juntar",
    MapRemove = "Mapa.remover",
    MapClear = "Mapa.limpar",
    SetRemove = "Conjunto.remover",
    SetClear = "Conjunto.limpar",

    Assert = "assert",
    AssertEq = "assert_eq",
    AssertNe = "assert_ne",
    AssertNear = "assert_perto",
    AssertFile = "assert_arquivo",
    AssertFolder = "assert_pasta",
    /// `(left: A, right: B, message: Texto)`: an `assert` whose comparison was false.
    FailComparison = "falhar_comparacao",
    /// `(actual: T, message: Texto)`: an `assert_eq` against `_`.
    FailHole = "falhar_lacuna",
    FailOtherError = "falhar_por_outro_erro",
    FailNoError = "falhar_sem_erro",
    Ignore = "ignorar",
    Assume = "suponha",
    ExpectFailure = "falha_esperada",
    Run = "rodar",
    Resource = "recurso",
    Profile = "perfil",
    Glob = "pastas_do_glob",
    ProjectRoot = "raiz_do_projeto",

    FileRead = "arquivos.ler",
    FileWrite = "arquivos.escrever",
    FileAppend = "arquivos.acrescentar",
    FileExists = "arquivos.existe",
    FileIsRegular = "arquivos.eh_arquivo",
    FileIsFolder = "arquivos.eh_pasta",
    FileIsLink = "arquivos.eh_link",
    FileList = "arquivos.listar",
    FileCreateFolder = "arquivos.criar_pasta",
    FileRemove = "arquivos.remover",
    FileRemoveFolder = "arquivos.remover_pasta",
    FileMove = "arquivos.mover",
    FileCopy = "arquivos.copiar",
    FileCreateLink = "arquivos.criar_link",
    FileParent = "arquivos.pasta_de",
    FileName = "arquivos.nome_de",
    FileAbsolute = "arquivos.absoluto",

    Arguments = "sistema.argumentos",
    Variable = "sistema.variavel",
    SetVariable = "sistema.definir_variavel",
    Exit = "sistema.sair",
    Execute = "processo.executar",

    Now = "tempo.agora",
    Sleep = "tempo.dormir",
    TimeFormat = "tempo.formatar",
    TimeParse = "tempo.analisar",
    RandomInt = "aleatorio.inteiro",
    RandomReal = "aleatorio.real",

    RegexMatches = "regex.casa",
    RegexCapture = "regex.capturar",
    RegexAll = "regex.todos",
    RegexReplace = "regex.substituir",
    JsonParse = "json.analisar",
    JsonGenerate = "json.gerar",
}
