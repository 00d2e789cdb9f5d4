//! A sentence in both languages, and the macro that declares one.

use std::borrow::Cow;
use std::fmt::Display;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lang {
    #[default]
    Portuguese,
    English,
}

impl Lang {
    /// What an editor with a locale such as `pt-BR` or `de` gets.
    pub fn of_locale(locale: &str) -> Self {
        let language = locale.split(['-', '_']).next().unwrap_or_default();
        if language.eq_ignore_ascii_case("pt") { Self::Portuguese } else { Self::English }
    }
}

/// A finished sentence. It is no `Display` on purpose: whoever shows it must pick a language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    portuguese: Cow<'static, str>,
    english: Cow<'static, str>,
}

impl Message {
    pub fn new(
        portuguese: impl Into<Cow<'static, str>>,
        english: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { portuguese: portuguese.into(), english: english.into() }
    }

    /// Text that has no translation, such as a user's own words.
    pub fn verbatim(text: impl Into<Cow<'static, str>>) -> Self {
        let text = text.into();
        Self::new(text.clone(), text)
    }

    pub fn get(&self, lang: Lang) -> &str {
        match lang {
            Lang::Portuguese => &self.portuguese,
            Lang::English => &self.english,
        }
    }
}

/// What can fill a gap in a sentence: anything printable, or another [`Message`].
pub trait Argument {
    fn shown_in(&self, lang: Lang) -> impl Display;
}

impl<T: Display> Argument for T {
    fn shown_in(&self, _: Lang) -> impl Display {
        self
    }
}

impl Argument for Message {
    fn shown_in(&self, lang: Lang) -> impl Display {
        self.get(lang)
    }
}

impl Argument for &Message {
    fn shown_in(&self, lang: Lang) -> impl Display {
        self.get(lang)
    }
}

/// Declares one function for each sentence. The compiler checks that both languages use every
/// argument. The texts are format strings, so a brace is written twice.
///
/// ```
/// prova_messages::messages! {
///     greeting(name) { pt: "olá, {name}", en: "hello, {name}" }
/// }
/// assert_eq!(greeting("Ana").get(prova_messages::Lang::English), "hello, Ana");
/// ```
#[macro_export]
macro_rules! messages {
    ($(
        $(#[$attribute:meta])*
        $name:ident($($argument:ident),*) { pt: $portuguese:literal, en: $english:literal $(,)? }
    )*) => {$(
        $(#[$attribute])*
        pub fn $name($($argument: impl $crate::Argument),*) -> $crate::Message {
            $crate::Message::from_formats(
                format_args!(
                    $portuguese $(, $argument = $argument.shown_in($crate::Lang::Portuguese))*
                ),
                format_args!($english $(, $argument = $argument.shown_in($crate::Lang::English))*),
            )
        }
    )*};
}

impl Message {
    /// The body of every function that [`messages!`] declares. A constant sentence is not copied.
    #[doc(hidden)]
    pub fn from_formats(portuguese: std::fmt::Arguments, english: std::fmt::Arguments) -> Self {
        let text = |format: std::fmt::Arguments| match format.as_str() {
            Some(constant) => Cow::Borrowed(constant),
            None => Cow::Owned(format.to_string()),
        };
        Self { portuguese: text(portuguese), english: text(english) }
    }
}
