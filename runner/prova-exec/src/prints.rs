//! What each `imprimir` of a case printed, for an editor to show beside it.

use cadencia_vm::Site;

use crate::{Program, Span};

const MOST_PLACES: usize = 100;
const MOST_TEXTS: usize = 5;
/// In bytes.
const LONGEST_TEXT: usize = 200;

#[derive(Clone, Debug)]
pub struct Print {
    /// The call.
    pub span: Span,
    /// The start of each of the first things that it printed.
    pub texts: Vec<String>,
    /// How many times it ran.
    pub count: u64,
}

#[derive(Default)]
pub(crate) struct Prints(Vec<(Site, Vec<String>, u64)>);

impl Prints {
    pub(crate) fn note(&mut self, site: Site, text: &str) {
        let place = self.0.iter().position(|(known, ..)| *known == site).unwrap_or(self.0.len());
        if place == self.0.len() && place < MOST_PLACES {
            self.0.push((site, Vec::new(), 0));
        }
        let Some((_, texts, count)) = self.0.get_mut(place) else { return };
        *count += 1;
        if texts.len() < MOST_TEXTS {
            texts.push(text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned());
        }
    }

    pub(crate) fn placed(&self, program: &Program) -> Vec<Print> {
        let print = |(site, texts, count): &(Site, Vec<String>, u64)| {
            Some(Print { span: program.span(*site)?, texts: texts.clone(), count: *count })
        };
        self.0.iter().filter_map(print).collect()
    }
}
