//! The kinds of tokens and nodes, and the keywords.

macro_rules! kinds {
    ($($(#[$documentation:meta])* $name:ident $(= $text:literal)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Kind { $($(#[$documentation])* $name,)* }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$name,)*];

            /// How a keyword or a punctuation mark is written.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $($(Kind::$name => Some($text),)?)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    /// Spaces, line ends and a byte order mark.
    Whitespace,
    /// `// …` without its line end, or a first line that starts with `#!`.
    LineComment,
    DocComment,
    BlockComment,

    Ident,
    Underscore = "_",
    Integer,
    Real,
    /// A whole text without interpolation, in any form, with its quotes.
    Text,
    /// `"…${`
    TextStart,
    /// `}…${`
    TextMiddle,
    /// `}…"`
    TextEnd,
    /// A character that means nothing in Pulso.
    Unknown,
    /// Never in a tree.
    Eof,

    LParen = "(", RParen = ")", LBracket = "[", RBracket = "]", LBrace = "{", RBrace = "}",
    Comma = ",", Semicolon = ";", Colon = ":", At = "@", Arrow = "->", FatArrow = "=>",
    Dot = ".", QuestionDot = "?.", Question = "?", Bang = "!", Tilde = "~",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%",
    Shl = "<<", Shr = ">>", Amp = "&", Caret = "^", Pipe = "|",
    QuestionQuestion = "??", DotDot = "..", DotDotEq = "..=",
    EqEq = "==", BangEq = "!=", Lt = "<", LtEq = "<=", Gt = ">", GtEq = ">=",
    AmpAmp = "&&", PipePipe = "||",
    Eq = "=", PlusEq = "+=", MinusEq = "-=", StarEq = "*=", SlashEq = "/=", PercentEq = "%=",

    SejaKw = "seja", VarKw = "var", FuncaoKw = "funcao", RetorneKw = "retorne", SeKw = "se",
    SenaoKw = "senao", EnquantoKw = "enquanto", ParaKw = "para", EmKw = "em", PareKw = "pare",
    ContinueKw = "continue", EscolhaKw = "escolha", TenteKw = "tente", CaptureKw = "capture",
    VerdadeiroKw = "verdadeiro", FalsoKw = "falso", NuloKw = "nulo", IstoKw = "isto",

    // These words are an `Ident` wherever they act as a name.
    ImporteKw = "importe", ExporteKw = "exporte", DeKw = "de", ComoKw = "como",
    RegistroKw = "registro", EnumKw = "enum", TipoKw = "tipo", TesteKw = "teste",
    GrupoKw = "grupo", AntesKw = "antes", DepoisKw = "depois", PropriedadeKw = "propriedade",
    MedidaKw = "medida",

    File,
    /// What the parser skipped. It may hold whole statements.
    Error,
    Import, Function, Record, Enum, Alias, Let, Test, Group, Hook,
    ImportedName, Attribute, TypeParams, ParamList, Param, Field, Variant, TestHeader, ForClause,

    NamedType, OptionalType, TupleType, FunctionType, ParenType, ErrorType,

    WildcardPattern, NamePattern, LiteralPattern, RangePattern, TuplePattern, VariantPattern,
    ListPattern, OrPattern, ParenPattern, ErrorPattern, RestPattern,

    Literal, TextExpr, NameExpr, ThisExpr, HoleExpr, ParenExpr, TupleExpr, ListExpr, MapExpr,
    UnaryExpr, BinaryExpr, AssignExpr, CallExpr, IndexExpr, FieldExpr, UnwrapExpr, ClosureExpr,
    Block, IfExpr, WhileExpr, ForExpr, MatchExpr, TryExpr, ReturnExpr, BreakExpr, ContinueExpr,
    ErrorExpr,
    NamedArg, ClosureParam, LetCondition, MatchArm,
}

/// The words that can never be names.
pub const RESERVED_WORDS: &[&str] = &[
    "seja",
    "var",
    "funcao",
    "retorne",
    "se",
    "senao",
    "enquanto",
    "para",
    "em",
    "pare",
    "continue",
    "escolha",
    "tente",
    "capture",
    "verdadeiro",
    "falso",
    "nulo",
    "isto",
];

/// The words that are keywords only in a declaration's head.
pub const DECLARATION_WORDS: &[&str] = &[
    "importe",
    "exporte",
    "de",
    "como",
    "registro",
    "enum",
    "tipo",
    "teste",
    "grupo",
    "antes",
    "depois",
    "propriedade",
    "medida",
];

impl Kind {
    pub fn is_trivia(self) -> bool {
        self <= Kind::BlockComment
    }

    pub fn is_comment(self) -> bool {
        self.is_trivia() && self != Kind::Whitespace
    }

    pub fn is_keyword(self) -> bool {
        (Kind::SejaKw..=Kind::MedidaKw).contains(&self)
    }

    pub fn is_reserved(self) -> bool {
        (Kind::SejaKw..=Kind::IstoKw).contains(&self)
    }

    /// A text, or a part of one around an interpolation.
    pub fn is_text(self) -> bool {
        (Kind::Text..=Kind::TextEnd).contains(&self)
    }

    pub fn is_assignment(self) -> bool {
        (Kind::Eq..=Kind::PercentEq).contains(&self)
    }

    #[inline]
    pub(crate) fn of_reserved(word: &str) -> Option<Kind> {
        Some(match word {
            "seja" => Kind::SejaKw,
            "var" => Kind::VarKw,
            "funcao" | "função" | "func\u{327}a\u{303}o" => Kind::FuncaoKw,
            "retorne" => Kind::RetorneKw,
            "se" => Kind::SeKw,
            "senao" | "senão" | "sena\u{303}o" => Kind::SenaoKw,
            "enquanto" => Kind::EnquantoKw,
            "para" => Kind::ParaKw,
            "em" => Kind::EmKw,
            "pare" => Kind::PareKw,
            "continue" => Kind::ContinueKw,
            "escolha" => Kind::EscolhaKw,
            "tente" => Kind::TenteKw,
            "capture" => Kind::CaptureKw,
            "verdadeiro" => Kind::VerdadeiroKw,
            "falso" => Kind::FalsoKw,
            "nulo" => Kind::NuloKw,
            "isto" => Kind::IstoKw,
            "_" => Kind::Underscore,
            _ => return None,
        })
    }
}

impl From<Kind> for rowan::SyntaxKind {
    #[inline]
    fn from(kind: Kind) -> Self {
        Self(kind as u16)
    }
}

impl From<rowan::SyntaxKind> for Kind {
    #[inline]
    fn from(raw: rowan::SyntaxKind) -> Self {
        Kind::ALL[usize::from(raw.0)]
    }
}
