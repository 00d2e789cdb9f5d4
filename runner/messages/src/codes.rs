//! The stable code of each diagnostic, with the page that `prova explain` shows for it.

pub mod checker;
pub mod compiler;
pub mod runtime;
pub mod syntax;

use crate::Lang;

#[derive(Eq)]
pub struct Code {
    /// In English and kebab case, unless it is a runtime error's. It never changes with the language.
    pub name: &'static str,
    pub portuguese: &'static str,
    pub english: &'static str,
    /// A whole file that gets this diagnostic and no other. Empty if no short file can.
    pub wrong: &'static str,
    /// That file, mended.
    pub right: &'static str,
}

impl Code {
    pub fn explanation(&self, lang: Lang) -> &'static str {
        match lang {
            Lang::Portuguese => self.portuguese,
            Lang::English => self.english,
        }
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// The codes of all compile errors. Crivo's rules carry their own.
pub fn all() -> impl Iterator<Item = &'static Code> {
    [syntax::ALL, checker::ALL, compiler::ALL].into_iter().flatten().copied()
}

/// Declares each code as a static, and lists them in `ALL`.
#[macro_export]
macro_rules! codes {
    ($($constant:ident = $name:literal {
        pt: $portuguese:literal,
        en: $english:literal,
        wrong: $wrong:literal,
        right: $right:literal $(,)?
    })*) => {
        $(pub static $constant: $crate::Code = $crate::Code {
            name: $name,
            portuguese: $portuguese,
            english: $english,
            wrong: $wrong,
            right: $right,
        };)*
        pub static ALL: &[&$crate::Code] = &[$(&$constant),*];
    };
}
