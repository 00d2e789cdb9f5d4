//! Which values the arms of an `escolha` leave out, and which arms no value reaches.
//!
//! The arms are rows of a matrix with one column for each part of the value still to look at. The
//! first column splits the values into cases, and each case goes on with the rows that match it.
//! That can take exponential time, so the work is bounded.

use std::ops::Range;

use pulso_syntax::STACK_SIZE;
use rustc_hash::FxHashMap;

use crate::body::{Arm, Pattern, PatternId, PatternKind};
use crate::{Db, Literal, Ty, signature};

/// How many cells of the matrix may be visited.
const BUDGET: usize = 20_000_000;
/// How many missing patterns are kept, at each level.
const MAX_MISSING: usize = 64;

pub(super) struct Coverage {
    /// As source text.
    pub(super) missing: Vec<String>,
    pub(super) is_reachable: Vec<bool>,
}

/// `None` if it would take too long to tell.
pub(super) fn coverage<'db>(
    db: &'db dyn Db,
    patterns: &[Pattern<'db>],
    arms: &[Arm],
    ty: &Ty<'db>,
) -> Option<Coverage> {
    let mut search =
        Search { db, patterns, arms, is_reachable: vec![false; arms.len()], budget: BUDGET };
    let rows = arms
        .iter()
        .enumerate()
        .map(|(index, arm)| Row { arm: index, columns: vec![Some(arm.pattern)] });
    let missing = match ty {
        Ty::Enum(_) | Ty::Bool if arms.is_empty() => search.split(ty, &[], 1)?,
        _ => search.missing(rows.collect(), 1)?,
    };
    Some(Coverage {
        missing: missing.into_iter().flatten().collect(),
        is_reachable: search.is_reachable,
    })
}

#[derive(Clone)]
struct Row {
    arm: usize,
    /// The first column last. `None` matches anything.
    columns: Vec<Option<PatternId>>,
}

/// A value that no row matches: one pattern for each column, the first last.
type Witness = Vec<String>;

/// A set of values that the patterns of one column do not tell apart.
enum Case<'db> {
    Tuple(usize),
    Present,
    Variant {
        name: &'db str,
        fields: usize,
    },
    List {
        length: usize,
        or_more: bool,
    },
    /// One without parts, as it is shown.
    Plain(&'static str),
}

struct Search<'a, 'db> {
    db: &'db dyn Db,
    patterns: &'a [Pattern<'db>],
    arms: &'a [Arm],
    is_reachable: Vec<bool>,
    budget: usize,
}

impl<'a, 'db> Search<'a, 'db> {
    fn missing(&mut self, rows: Vec<Row>, width: usize) -> Option<Vec<Witness>> {
        self.budget = self.budget.checked_sub((rows.len() + 1) * (width + 1))?;
        // Rows that match everything that is left, until one that has no guard either.
        let mut settled = 0;
        for row in &rows {
            if !row.columns.iter().all(|&column| self.head(column).is_none()) {
                break;
            }
            self.is_reachable[row.arm] = true;
            if self.arms[row.arm].guard.is_none() {
                return Some(Vec::new());
            }
            settled += 1;
        }
        if settled == rows.len() {
            return Some(vec![vec!["_".to_owned(); width]]);
        }
        let mut flat = Vec::with_capacity(rows.len());
        for mut row in rows.into_iter().skip(settled) {
            let first = row.columns.pop().flatten();
            self.flatten_alternatives(first, row, &mut flat);
        }
        let ty = flat.iter().find_map(|(head, _)| head.map(|head| &head.ty)).unwrap_or(&Ty::Error);
        // Each column is one level deeper, and a pattern may have any number of them.
        stacker::maybe_grow(STACK_SIZE / 2, STACK_SIZE, || self.split(ty, &flat, width))
    }

    /// The pattern in a cell, unless it matches anything.
    fn head(&self, cell: Option<PatternId>) -> Option<&'a Pattern<'db>> {
        let pattern = &self.patterns[cell?.index()];
        (!matches!(pattern.kind, PatternKind::Wildcard | PatternKind::Bind(_))).then_some(pattern)
    }

    fn flatten_alternatives(
        &self,
        cell: Option<PatternId>,
        rest: Row,
        flat: &mut Vec<(Option<&'a Pattern<'db>>, Row)>,
    ) {
        match self.head(cell) {
            Some(Pattern { kind: PatternKind::Alternatives(all), .. }) => {
                all.iter()
                    .for_each(|&each| self.flatten_alternatives(Some(each), rest.clone(), flat));
            }
            head => flat.push((head, rest)),
        }
    }

    fn split(
        &mut self,
        ty: &Ty<'db>,
        rows: &[(Option<&'a Pattern<'db>>, Row)],
        width: usize,
    ) -> Option<Vec<Witness>> {
        let heads: Vec<_> = rows.iter().filter_map(|(head, _)| Some(&(*head)?.kind)).collect();
        let (cases, matched) = self.cases(ty, &heads);
        let mut rows_of_case = vec![Vec::new(); cases.len()];
        let mut matched = matched.into_iter();
        let mut catch_alls = Vec::new();
        for (index, (head, _)) in rows.iter().enumerate() {
            let Some(range) = head.and_then(|_| matched.next()) else {
                catch_alls.push(index);
                continue;
            };
            self.budget = self.budget.checked_sub(range.len())?;
            rows_of_case.get_mut(range).into_iter().flatten().for_each(|own| own.push(index));
        }

        let mut witnesses = Vec::new();
        let mut without_own_rows = None;
        for (case, mut own) in cases.iter().zip(rows_of_case) {
            let found = if own.is_empty() {
                // All such cases have the same rows, whatever their parts are.
                if without_own_rows.is_none() {
                    let rows = catch_alls.iter().map(|&index| rows[index].1.clone()).collect();
                    without_own_rows = Some(self.missing(rows, width - 1)?);
                }
                let parts = || std::iter::repeat_n("_".to_owned(), case.arity());
                let rests = without_own_rows.iter().flatten().take(MAX_MISSING - witnesses.len());
                rests.map(|rest| rest.iter().cloned().chain(parts()).collect()).collect()
            } else {
                own.extend(&catch_alls);
                own.sort_unstable();
                let rows = own.into_iter().map(|index| specialize(&rows[index], case.arity()));
                self.missing(rows.collect(), width - 1 + case.arity())?
            };
            for witness in found.into_iter().take(MAX_MISSING - witnesses.len()) {
                let witness = case.wrap(witness);
                if !witnesses.contains(&witness) {
                    witnesses.push(witness);
                }
            }
        }
        Some(witnesses)
    }

    /// The cases of a column of type `ty`, and the run of them that each of `heads` matches.
    fn cases(&self, ty: &Ty<'db>, heads: &[&PatternKind]) -> (Vec<Case<'db>>, Vec<Range<usize>>) {
        let only = |index: usize| index..index + 1;
        let each = |matched: &dyn Fn(&PatternKind) -> Range<usize>| {
            heads.iter().map(|head| matched(head)).collect()
        };
        match ty {
            Ty::Int => integer_cases(heads),
            Ty::Tuple(items) => (vec![Case::Tuple(items.len())], each(&|_| only(0))),
            Ty::Bool => (
                vec![Case::Plain("verdadeiro"), Case::Plain("falso")],
                each(&|head| {
                    only(usize::from(*head == PatternKind::Literal(Literal::Bool(false))))
                }),
            ),
            Ty::Optional(_) => (
                vec![Case::Present, Case::Plain("nulo")],
                each(&|head| only(usize::from(!matches!(head, PatternKind::Present(_))))),
            ),
            Ty::Enum(instance) => {
                let variants = signature(self.db, instance.decl).variants.iter();
                let cases =
                    variants.map(|it| Case::Variant { name: &it.name, fields: it.fields.len() });
                let matched = each(&|head| match head {
                    PatternKind::Variant { index, .. } => only(*index as usize),
                    _ => 0..0,
                });
                (cases.collect(), matched)
            }
            Ty::List(_) => list_cases(heads),
            _ => {
                let mut seen = FxHashMap::default();
                let matched = heads.iter().map(|head| {
                    let PatternKind::Literal(literal) = head else { return 0..0 };
                    let next = seen.len();
                    only(*seen.entry(literal).or_insert(next))
                });
                let matched = matched.collect();
                ((0..=seen.len()).map(|_| Case::Plain("_")).collect(), matched)
            }
        }
    }
}

/// One case for each run of integers between two ends of patterns.
fn integer_cases<'db>(heads: &[&PatternKind]) -> (Vec<Case<'db>>, Vec<Range<usize>>) {
    let span = |head: &PatternKind| match *head {
        PatternKind::Literal(Literal::Int(value)) => [value.into(), i128::from(value) + 1],
        PatternKind::Range { low, high } if low <= high => [low.into(), i128::from(high) + 1],
        _ => [i64::MIN.into(); 2],
    };
    let whole = [i64::MIN.into(), i128::from(i64::MAX) + 1];
    let mut bounds: Vec<i128> = heads.iter().flat_map(|head| span(head)).chain(whole).collect();
    bounds.sort_unstable();
    bounds.dedup();
    let matched = heads.iter().map(|head| {
        let [start, end] = span(head).map(|bound| bounds.partition_point(|&it| it < bound));
        start..end
    });
    ((1..bounds.len()).map(|_| Case::Plain("_")).collect(), matched.collect())
}

/// One case for each length that a pattern tells apart, and one for all longer lists.
fn list_cases<'db>(heads: &[&PatternKind]) -> (Vec<Case<'db>>, Vec<Range<usize>>) {
    let shape = |head: &PatternKind| match head {
        PatternKind::List { items, rest } => (items.len(), rest.is_some()),
        _ => (0, true),
    };
    let shapes = heads.iter().map(|head| shape(head));
    let longest =
        shapes.clone().map(|(length, or_more)| length + usize::from(!or_more)).max().unwrap_or(0);
    let cases = (0..=longest).map(|length| Case::List { length, or_more: length == longest });
    let matched =
        shapes.map(|(length, or_more)| length..if or_more { longest + 1 } else { length + 1 });
    (cases.collect(), matched.collect())
}

/// The row with the parts of its first pattern in that pattern's place.
fn specialize((head, rest): &(Option<&Pattern<'_>>, Row), arity: usize) -> Row {
    let parts: &[PatternId] = match head.map(|head| &head.kind) {
        Some(PatternKind::Present(inner)) => std::slice::from_ref(inner),
        Some(
            PatternKind::Tuple(all)
            | PatternKind::Variant { fields: all, .. }
            | PatternKind::List { items: all, .. },
        ) => all,
        _ => &[],
    };
    let mut row = rest.clone();
    row.columns.extend((0..arity).rev().map(|index| parts.get(index).copied()));
    row
}

impl Case<'_> {
    fn arity(&self) -> usize {
        match *self {
            Self::Tuple(count)
            | Self::Variant { fields: count, .. }
            | Self::List { length: count, .. } => count,
            Self::Present => 1,
            Self::Plain(_) => 0,
        }
    }

    /// Replaces the first columns of `witness`, which are this case's parts, with one for the whole.
    fn wrap(&self, mut witness: Witness) -> Witness {
        let mut parts = witness.split_off(witness.len() - self.arity());
        parts.reverse();
        if let Self::List { or_more: true, .. } = self {
            parts.push("..".to_owned());
        }
        let parts = parts.join(", ");
        witness.push(match self {
            Self::Tuple(_) => format!("({parts})"),
            // No pattern matches only a stored `nulo`.
            Self::Present if parts == "nulo" => "_".to_owned(),
            Self::Present => parts,
            Self::Variant { name, fields: 0 } => (*name).to_owned(),
            Self::Variant { name, .. } => format!("{name}({parts})"),
            Self::List { .. } => format!("[{parts}]"),
            Self::Plain(shown) => (*shown).to_owned(),
        });
        witness
    }
}
