//! A property's parameter types, reduced to the few forms that generating and shrinking know.

use std::collections::HashMap;
use std::sync::Arc;

use cadencia_vm::{Field, FunctionId, Image, Type, TypeId};

/// The most parts that the smallest input may have. It also bounds every recursion over an input.
pub(super) const MOST_PARTS: usize = 500;

pub(super) type FormId = usize;

pub(super) enum Form {
    Integer,
    Real,
    Character,
    /// One of several lists of parts: a tuple, a record or a range has one, a `Logico` or an
    /// optional two, and an enum one for each variant.
    Choice(Vec<Vec<FormId>>),
    /// Any number of one part: a list, a set, a map of entries or a text of characters.
    Sequence(FormId),
}

pub(super) struct Forms {
    pub(super) image: Arc<Image>,
    entries: Vec<Entry>,
    /// The tuple of all the parameters.
    pub(super) root: FormId,
}

struct Entry {
    form: Form,
    ty: Option<TypeId>,
    /// The parts of its smallest input.
    least: usize,
}

impl Forms {
    /// `None` if even the smallest input is too large.
    pub(super) fn of(image: &Arc<Image>, body: FunctionId) -> Option<Self> {
        let mut builder = Builder::default();
        let parameters = image.parameters(body).iter().map(|&ty| builder.id(ty)).collect();
        let root = builder.add(Form::Choice(vec![parameters]), None);
        while let Some((id, ty)) = builder.pending.pop() {
            builder.entries[id].form = builder.form_of(image.ty(ty));
        }
        let mut forms = Self { image: image.clone(), entries: builder.entries, root };
        forms.measure();
        (forms.least(root) <= MOST_PARTS).then_some(forms)
    }

    pub(super) fn form(&self, id: FormId) -> &Form {
        &self.entries[id].form
    }

    /// `None` for what is only a part of a value, such as a map's entry.
    pub(super) fn ty(&self, id: FormId) -> Option<TypeId> {
        self.entries[id].ty
    }

    pub(super) fn is(&self, id: FormId, ty: &Type) -> bool {
        self.ty(id).is_some_and(|own| self.image.ty(own) == ty)
    }

    /// The parts of the smallest input, or anything above [`MOST_PARTS`] if there is none so small.
    pub(super) fn least(&self, id: FormId) -> usize {
        self.entries[id].least
    }

    pub(super) fn least_with(&self, parts: &[FormId]) -> usize {
        1 + parts.iter().map(|&part| self.least(part)).sum::<usize>()
    }

    /// Types refer to each other in cycles, so sizes are lowered until none changes.
    fn measure(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for id in (0..self.entries.len()).rev() {
                let least = match self.form(id) {
                    Form::Choice(all) => all.iter().map(|parts| self.least_with(parts)).min(),
                    _ => Some(1),
                };
                if let Some(least) = least.filter(|&least| least < self.least(id)) {
                    self.entries[id].least = least;
                    has_changed = true;
                }
            }
        }
    }
}

#[derive(Default)]
struct Builder {
    entries: Vec<Entry>,
    ids: HashMap<TypeId, FormId>,
    pending: Vec<(FormId, TypeId)>,
}

impl Builder {
    fn add(&mut self, form: Form, ty: Option<TypeId>) -> FormId {
        self.entries.push(Entry { form, ty, least: MOST_PARTS + 1 });
        self.entries.len() - 1
    }

    fn id(&mut self, ty: TypeId) -> FormId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let id = self.add(Form::Choice(Vec::new()), Some(ty));
        self.ids.insert(ty, id);
        self.pending.push((id, ty));
        id
    }

    fn fields(&mut self, fields: &[Field]) -> Vec<FormId> {
        fields.iter().map(|field| self.id(field.ty)).collect()
    }

    fn form_of(&mut self, ty: &Type) -> Form {
        match ty {
            Type::Integer => Form::Integer,
            Type::Real => Form::Real,
            Type::Unit => Form::Choice(vec![vec![]]),
            Type::Boolean => Form::Choice(vec![vec![], vec![]]),
            Type::Optional(inner) => Form::Choice(vec![vec![], vec![self.id(*inner)]]),
            Type::Range => Form::Choice(vec![vec![self.add(Form::Integer, None); 2]]),
            Type::Tuple(items) => Form::Choice(vec![items.iter().map(|&it| self.id(it)).collect()]),
            Type::Record { fields, .. } => Form::Choice(vec![self.fields(fields)]),
            Type::Enum { variants, .. } => {
                Form::Choice(variants.iter().map(|it| self.fields(&it.fields)).collect())
            }
            Type::Text => Form::Sequence(self.add(Form::Character, None)),
            Type::List(item) | Type::Set(item) => Form::Sequence(self.id(*item)),
            Type::Map(key, value) => {
                let entry = Form::Choice(vec![vec![self.id(*key), self.id(*value)]]);
                Form::Sequence(self.add(entry, None))
            }
            // The checker refuses these.
            Type::Function { .. } | Type::Cell(_) => Form::Choice(Vec::new()),
        }
    }
}
