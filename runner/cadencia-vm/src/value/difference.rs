//! Finds where two values first differ, for a failed assertion's report.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{Children, Step, View};
use crate::Type;

/// Two long cycles can have very many pairs of objects. Past this, the report shows whole values.
const MAX_PAIRS: usize = 4 << 20;
/// The steps that a path keeps from each end.
const PATH_ENDS: usize = 20;

/// The first place where two values differ.
pub struct Difference<'a> {
    /// Such as `.contas[2].saldo`; empty at the top.
    pub path: String,
    /// What each has there. `None` where an item or key is missing.
    pub left: Option<View<'a>>,
    pub right: Option<View<'a>>,
}

/// A step, and what each side has there.
type Pair<'a> = (Step<'a>, Option<View<'a>>, Option<View<'a>>);

struct Level<'a> {
    step: Step<'a>,
    left: Children<'a>,
    right: Children<'a>,
}

impl<'a> View<'a> {
    /// `None` if an assertion would call them equal. Both must have one type in one image.
    pub fn first_difference(&self, other: &View<'a>) -> Option<Difference<'a>> {
        if self.is_same(other) {
            return None;
        }
        let whole = Difference { path: String::new(), left: Some(*self), right: Some(*other) };
        Some(search(*self, *other).unwrap_or(whole))
    }
}

fn search<'a>(left: View<'a>, right: View<'a>) -> Option<Difference<'a>> {
    let mut levels: Vec<Level<'a>> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pair: Pair<'a> = (Step::Content, Some(left), Some(right));
    while seen.len() < MAX_PAIRS {
        match pair {
            (step, Some(a), Some(b)) if can_open(a, b) => {
                if a.identity().is_none() || seen.insert((a.slots[0], b.slots[0])) {
                    levels.push(Level { step, left: a.children(), right: b.children() });
                }
            }
            (_, Some(a), Some(b)) if a.is_same(&b) => {}
            (step, left, right) => {
                let steps = levels.iter().map(|level| level.step).chain([step]);
                return Some(Difference { path: path(steps), left, right });
            }
        }
        pair = loop {
            match levels.last_mut()?.next_pair() {
                Some(pair) => break pair,
                None => drop(levels.pop()),
            }
        };
    }
    None
}

fn can_open(a: View<'_>, b: View<'_>) -> bool {
    match a.ty() {
        Type::Tuple(_) | Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Record { .. } => true,
        Type::Optional(_) => a.child_count() == b.child_count(),
        Type::Enum { .. } => a.variant() == b.variant(),
        _ => false,
    }
}

impl<'a> Level<'a> {
    fn next_pair(&mut self) -> Option<Pair<'a>> {
        let (left, right) = (self.left.parent, self.right.parent);
        if !matches!(left.ty(), Type::Set(_) | Type::Map(..)) {
            let (a, b) = (self.left.next(), self.right.next());
            return Some((a.or(b)?.0, a.map(|a| a.1), b.map(|b| b.1)));
        }
        let key = |(step, child): (Step<'a>, View<'a>)| match step {
            Step::Key(key) => (key, child),
            _ => (child, child),
        };
        if let Some((key, value)) = self.left.next().map(key) {
            return Some((Step::Key(key), Some(value), look_up(right, key)));
        }
        let mut unseen = self.right.by_ref().map(key);
        let (key, value) = unseen.find(|(key, _)| look_up(left, *key).is_none())?;
        Some((Step::Key(key), None, Some(value)))
    }
}

/// A map's value for a key, or a set's own copy of it.
fn look_up<'a>(collection: View<'a>, key: View<'a>) -> Option<View<'a>> {
    let (space, map) = (collection.space(), collection.slots[0]);
    let layout = space.layout_of(map);
    let entry = space.search_from(map, layout, key.space(), key.slots).ok()?.entry()?;
    Some(match collection.ty() {
        Type::Map(_, value) => {
            collection.part(*value, &space.words[entry + 1 + layout.key_width..])
        }
        _ => collection.part(key.type_id(), &space.words[entry + 1..]),
    })
}

fn path<'a>(steps: impl Iterator<Item = Step<'a>>) -> String {
    let steps: Vec<_> = steps.filter(|step| !matches!(step, Step::Content)).collect();
    let left_out = PATH_ENDS..steps.len().saturating_sub(PATH_ENDS);
    let mut path = String::new();
    for (depth, step) in steps.iter().enumerate() {
        let _ = match step {
            _ if left_out.contains(&depth) => {
                path.write_str(if depth == PATH_ENDS { "…" } else { "" })
            }
            Step::Index(index) => write!(path, "[{index}]"),
            Step::Position(index) => write!(path, ".{index}"),
            Step::Field(name) => write!(path, ".{name}"),
            Step::Key(key) => write!(path, "[{}]", key.repr(80)),
            Step::Content => Ok(()),
        };
    }
    path
}
