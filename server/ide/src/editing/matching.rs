//! How well a name matches what was typed. Case and accents do not have to.

use prova_messages::fold;

/// The better matches are the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Match {
    Whole,
    Start,
    /// The start, but for case or accents.
    FoldedStart,
    Inside,
    /// Its letters in order, from the first.
    Scattered,
}

pub(crate) struct Query {
    typed: String,
    pub(crate) folded: String,
}

impl Query {
    pub(crate) fn new(typed: &str) -> Self {
        Self { typed: pulso_syntax::normalize(typed).into(), folded: fold(typed) }
    }

    pub(crate) fn matches(&self, name: &str) -> Option<Match> {
        if self.typed.is_empty() {
            Some(Match::Start)
        } else {
            self.matches_folded(name, &fold(name))
        }
    }

    pub(crate) fn matches_folded(&self, name: &str, folded: &str) -> Option<Match> {
        if name.starts_with(&self.typed) {
            return Some(if name == self.typed { Match::Whole } else { Match::Start });
        }
        let (mut letters, mut wanted) = (folded.chars(), self.folded.chars());
        // One or two letters are inside most names, so they must start a word.
        let counts =
            |&at: &usize| self.folded.len() > 2 || !folded[..at].ends_with(char::is_alphabetic);
        match folded.match_indices(&self.folded).map(|(at, _)| at).find(counts) {
            Some(0) => Some(Match::FoldedStart),
            Some(_) => Some(Match::Inside),
            None => (letters.next() == wanted.next()
                && wanted.all(|it| letters.any(|letter| letter == it)))
            .then_some(Match::Scattered),
        }
    }
}

/// `name` from each of its words on, folded: `contacorrente` and `corrente` for `ContaCorrente`.
pub(crate) fn from_each_word(name: &str) -> impl Iterator<Item = String> {
    let mut previous = '_';
    name.char_indices().filter_map(move |(at, letter)| {
        let before = std::mem::replace(&mut previous, letter);
        let starts_word = before == '_' || (letter.is_uppercase() && !before.is_uppercase());
        starts_word.then(|| fold(&name[at..]))
    })
}
