//! The type table, with the layout of every type worked out once.
//!
//! Layouts are interned by content, and each heap object's header names one. So the collector,
//! equality and hashing need no types, and a value can move to any image that has its shape.

use rustc_hash::FxHashMap;

use super::types::{Field, Kind, Type, TypeId};

pub type LayoutId = u32;

/// What one slot means to equality and hashing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Int,
    Real,
    Ref,
    /// One of the four slots of a range, which only mean something together.
    Range,
}

pub const RANGE_WIDTH: usize = 4;

/// What a run of slots holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    pub cells: Box<[Cell]>,
    pub kinds: Box<[Kind]>,
    /// The offsets of the references.
    pub references: Box<[u32]>,
    /// For a map's entry, which is a hash, a key and a value: the key's width.
    pub key_width: usize,
    /// For a map's entry: whether an optional of its value needs a flag.
    pub needs_flag: bool,
}

impl Layout {
    fn new(cells: Vec<Cell>) -> Self {
        let kind = |cell: &Cell| match cell {
            Cell::Int | Cell::Range => Kind::Int,
            Cell::Real => Kind::Real,
            Cell::Ref => Kind::Ref,
        };
        let offsets = (0..).zip(&cells).filter(|(_, cell)| **cell == Cell::Ref);
        Self {
            references: offsets.map(|(offset, _)| offset).collect(),
            kinds: cells.iter().map(kind).collect(),
            cells: cells.into(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.cells.len()
    }
}

#[derive(Clone, Copy, Debug)]
struct Placed {
    value: LayoutId,
    /// Where its layouts in `Types::contents` start.
    contents: u32,
    reaches_real: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    types: Vec<Type>,
    placed: Vec<Placed>,
    contents: Vec<LayoutId>,
    pub layouts: Vec<Layout>,
    interned: FxHashMap<Layout, LayoutId>,
}

impl Types {
    pub fn declare(&mut self) -> TypeId {
        self.types.push(Type::Unit);
        TypeId(self.types.len() as u32 - 1)
    }

    pub fn define(&mut self, id: TypeId, ty: Type) {
        self.types[id.0 as usize] = ty;
    }

    /// Lays out the types that were defined since the last time.
    pub fn lay_out(&mut self) {
        for id in (self.placed.len()..self.types.len()).map(|index| TypeId(index as u32)) {
            let placed = Placed {
                value: self.intern(Layout::new(self.cells_of([id]))),
                contents: self.contents.len() as u32,
                reaches_real: false,
            };
            self.placed.push(placed);
            for layout in self.lay_out_contents(id) {
                let layout = self.intern(layout);
                self.contents.push(layout);
            }
        }
        self.find_reals();
    }

    fn find_reals(&mut self) {
        let mut users = vec![Vec::new(); self.types.len()];
        for (index, ty) in self.types.iter().enumerate() {
            ty.parts().for_each(|part| users[part.0 as usize].push(index));
        }
        let mut found: Vec<usize> =
            (0..self.types.len()).filter(|i| self.types[*i] == Type::Real).collect();
        while let Some(index) = found.pop() {
            self.placed[index].reaches_real = true;
            found.append(&mut users[index]);
        }
    }

    /// Whether comparing two values of this type can come to a real.
    pub fn reaches_real(&self, id: TypeId) -> bool {
        self.placed[id.0 as usize].reaches_real
    }

    fn lay_out_contents(&self, id: TypeId) -> Vec<Layout> {
        let of_fields = |fields: &[Field]| Layout::new(self.cells_of(fields.iter().map(|f| f.ty)));
        match self.get(id) {
            Type::Record { fields, .. } => vec![of_fields(fields)],
            Type::Enum { variants, .. } => variants.iter().map(|v| of_fields(&v.fields)).collect(),
            Type::List(item) | Type::Cell(item) => vec![Layout::new(self.cells_of([*item]))],
            Type::Set(key) => vec![self.lay_out_entry(*key, None)],
            Type::Map(key, value) => vec![self.lay_out_entry(*key, Some(*value))],
            Type::Function { parameters, .. } => {
                vec![Layout::new(self.cells_of(parameters.iter().copied()))]
            }
            _ => Vec::new(),
        }
    }

    fn lay_out_entry(&self, key: TypeId, value: Option<TypeId>) -> Layout {
        let key = self.cells_of([key]);
        Layout {
            key_width: key.len(),
            needs_flag: value.is_none_or(|value| self.needs_flag(value)),
            ..Layout::new([vec![Cell::Int], key, self.cells_of(value)].concat())
        }
    }

    fn cells_of(&self, types: impl IntoIterator<Item = TypeId>) -> Vec<Cell> {
        let mut pending: Vec<TypeId> = types.into_iter().collect();
        pending.reverse();
        let mut cells = Vec::new();
        while let Some(ty) = pending.pop() {
            match self.get(ty) {
                Type::Unit => {}
                Type::Integer | Type::Boolean => cells.push(Cell::Int),
                Type::Real => cells.push(Cell::Real),
                Type::Range => cells.extend([Cell::Range; RANGE_WIDTH]),
                Type::Tuple(items) => pending.extend(items.iter().rev()),
                Type::Optional(inner) if self.needs_flag(*inner) => {
                    cells.push(Cell::Int);
                    pending.push(*inner);
                }
                _ => cells.push(Cell::Ref),
            }
        }
        cells
    }

    fn intern(&mut self, layout: Layout) -> LayoutId {
        *self.interned.entry(layout).or_insert_with_key(|layout| {
            self.layouts.push(layout.clone());
            self.layouts.len() as LayoutId - 1
        })
    }

    pub fn find(&self, layout: &Layout) -> Option<LayoutId> {
        self.interned.get(layout).copied()
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> &Type {
        &self.types[id.0 as usize]
    }

    /// Whether an optional of this type starts with a flag.
    pub fn needs_flag(&self, inner: TypeId) -> bool {
        use Type::{Boolean, Integer, Optional, Range, Real, Tuple, Unit};
        matches!(self.get(inner), Unit | Integer | Real | Boolean | Range | Tuple(_) | Optional(_))
    }

    #[inline]
    pub fn value_id(&self, id: TypeId) -> LayoutId {
        self.placed[id.0 as usize].value
    }

    /// The layout of a value of this type, in slots or inside an object.
    #[inline]
    pub fn value(&self, id: TypeId) -> &Layout {
        &self.layouts[self.value_id(id) as usize]
    }

    #[inline]
    pub fn width(&self, id: TypeId) -> usize {
        self.value(id).width()
    }

    #[inline]
    pub fn content_id(&self, id: TypeId, variant: u16) -> LayoutId {
        self.contents[self.placed[id.0 as usize].contents as usize + usize::from(variant)]
    }

    /// The layout of what is inside: the fields of a record, cell or variant, a list's item, a
    /// map's entry, or a function's parameters.
    pub fn content(&self, id: TypeId, variant: u16) -> &Layout {
        &self.layouts[self.content_id(id, variant) as usize]
    }

    /// The parameters and the result of a function type.
    pub fn signature(&self, id: TypeId) -> (&[TypeId], TypeId) {
        match self.get(id) {
            Type::Function { parameters, result } => (parameters, *result),
            other => panic!("{other:?} is used as a signature"),
        }
    }

    pub fn name(&self, id: TypeId) -> String {
        let list =
            |ids: &[TypeId]| ids.iter().map(|id| self.name(*id)).collect::<Vec<_>>().join(", ");
        match self.get(id) {
            Type::Unit => "Vazio".into(),
            Type::Integer => "Inteiro".into(),
            Type::Real => "Real".into(),
            Type::Boolean => "Logico".into(),
            Type::Text => "Texto".into(),
            Type::Range => "Intervalo".into(),
            Type::Tuple(items) => format!("({})", list(items)),
            Type::Optional(inner) => match self.get(*inner) {
                Type::Function { .. } => format!("({})?", self.name(*inner)),
                _ => format!("{}?", self.name(*inner)),
            },
            Type::List(item) => format!("Lista<{}>", self.name(*item)),
            Type::Set(item) => format!("Conjunto<{}>", self.name(*item)),
            Type::Map(key, value) => format!("Mapa<{}>", list(&[*key, *value])),
            Type::Record { name, .. } | Type::Enum { name, .. } => name.to_string(),
            Type::Function { parameters, result } => match self.get(*result) {
                Type::Unit => format!("funcao({})", list(parameters)),
                _ => format!("funcao({}) -> {}", list(parameters), self.name(*result)),
            },
            Type::Cell(inner) => self.name(*inner),
        }
    }
}
