//! From the checker's types to the image's table of types.

use cadencia_vm::{Field, Type, TypeId, Variant};
use pulso_semantics::{Instance, Param, Ty, signature};
use text_size::TextRange;

use super::Session;
use super::blocking::Node;
use crate::layout::{MAX_TYPE_SIZE, has_size_within};
use crate::unit::Stored;
use crate::{Problem, limits};

impl<'db> Session<'db> {
    pub(super) fn stored_type(&mut self, stored: &Stored<'db>) -> TypeId {
        match stored {
            Stored::Value(ty) => self.type_id(ty),
            Stored::Cell(ty) => {
                let id = self.linker.declare_type();
                let content = self.part(id, ty);
                self.linker.define_type(id, Type::Cell(content));
                id
            }
        }
    }

    pub(super) fn captures_type(&mut self, captures: &[Stored<'db>]) -> TypeId {
        if let [only] = captures {
            return self.stored_type(only);
        }
        let id = self.linker.declare_type();
        let parts: Box<[_]> = captures.iter().map(|stored| self.stored_type(stored)).collect();
        parts.iter().for_each(|&part| self.obstacles.record_part(id, part));
        self.linker.define_type(id, Type::Tuple(parts));
        id
    }

    pub(super) fn assertion_type(&mut self, operand: &Ty<'db>) -> TypeId {
        if let Some(&known) = self.assertions.get(operand) {
            return known;
        }
        let params = [operand.clone(), operand.clone(), Ty::Text];
        let id = self.type_id(&Ty::function(params, Ty::Unit));
        self.assertions.insert(operand.clone(), id);
        id
    }

    fn type_id(&mut self, ty: &Ty<'db>) -> TypeId {
        if let Some(&known) = self.ids.types.get(ty) {
            return known;
        }
        let id = self.linker.declare_type();
        self.ids.types.insert(ty.clone(), id);
        self.pending_types.push((id, ty.clone()));
        id
    }

    fn part(&mut self, whole: TypeId, ty: &Ty<'db>) -> TypeId {
        let part = self.type_id(ty);
        self.obstacles.record_part(whole, part);
        part
    }

    pub(super) fn define_type(&mut self, id: TypeId, ty: &Ty<'db>) {
        if let Ty::Record(instance) | Ty::Enum(instance) = ty {
            return self.define_declared(id, instance, matches!(ty, Ty::Record(_)));
        }
        let parts: Box<[_]> = ty.parts().iter().map(|part| self.part(id, part)).collect();
        let defined = match (ty, &*parts) {
            (Ty::Int, _) => Type::Integer,
            (Ty::Real, _) => Type::Real,
            (Ty::Bool, _) => Type::Boolean,
            (Ty::Text, _) => Type::Text,
            (Ty::Range, _) => Type::Range,
            (Ty::List(_), &[item]) => Type::List(item),
            (Ty::Set(_), &[item]) => Type::Set(item),
            (Ty::Optional(_), &[inner]) => Type::Optional(inner),
            (Ty::Map(_), &[key, value]) => Type::Map(key, value),
            (Ty::Function(_), &[ref parameters @ .., result]) => {
                Type::Function { parameters: parameters.into(), result }
            }
            (Ty::Tuple(_), _) => Type::Tuple(parts),
            _ => Type::Unit,
        };
        self.linker.define_type(id, defined);
    }

    fn define_declared(&mut self, id: TypeId, instance: &Instance<'db>, is_record: bool) {
        if !self.obstacles.admit(self.db, Node::Type(id), instance) {
            return;
        }
        let (declared, name) =
            (signature(self.db, instance.decl), instance.decl.name(self.db).clone());
        let mut fields =
            |all: &[Param<'db>]| all.iter().map(|it| self.field(id, instance, it)).collect();
        let defined = if is_record {
            Type::Record { name, fields: fields(&declared.params) }
        } else {
            let variants = declared.variants.iter();
            let variants =
                variants.map(|it| Variant { name: it.name.clone(), fields: fields(&it.fields) });
            Type::Enum { name, variants: variants.collect() }
        };
        self.linker.define_type(id, defined);
    }

    fn field(&mut self, owner: TypeId, instance: &Instance<'db>, field: &Param<'db>) -> Field {
        let mut ty = field.ty.substitute(&instance.type_args);
        if !has_size_within(&ty, MAX_TYPE_SIZE) {
            let excess = limits::oversized_type(TextRange::default());
            self.obstacles
                .block(Node::Type(owner), Problem::inside(self.db, instance.decl, &excess));
            ty = Ty::Unit;
        }
        Field { name: field.name.clone(), ty: self.part(owner, &ty) }
    }
}
