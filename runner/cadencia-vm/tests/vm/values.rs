//! Values that are built by hand, moved between images, and compared.

use std::sync::Arc;

use cadencia_vm::{Field, FunctionId, Image, Op, Parts, Type, TypeId, Value};

use crate::assembly::{Assembly, NoHost, vm};

/// `Mapa<Texto, Lista<Conta>>`, where a `Conta` has an optional balance.
struct Bank {
    image: Arc<Image>,
    types: [TypeId; 6],
    identity: FunctionId,
}

impl Bank {
    /// With `padding`, every id and layout differs from those of a bank without.
    fn new(padding: usize) -> Self {
        let mut assembly = Assembly::new();
        let real = assembly.ty(Type::Real);
        (0..padding).for_each(|width| _ = assembly.ty(Type::Tuple(vec![real; width + 2].into())));
        let (integer, text) = (assembly.ty(Type::Integer), assembly.ty(Type::Text));
        let optional = assembly.ty(Type::Optional(integer));
        let fields = [Field { name: "saldo".into(), ty: optional }].into();
        let account = assembly.ty(Type::Record { name: "Conta".into(), fields });
        let list = assembly.ty(Type::List(account));
        let map = assembly.ty(Type::Map(text, list));
        let identity = assembly.function(&[map], map, &[Op::Return { src: 0, count: 1 }]);
        Self {
            image: assembly.finish(),
            types: [integer, text, optional, account, list, map],
            identity,
        }
    }

    fn value(&self, owners: &[(&str, &[Option<i64>])]) -> Value {
        let [integer, text, optional, account, list, map] = self.types;
        let new = |ty, parts: Parts<'_>| Value::new(&self.image, ty, parts);
        let account = |balance: &Option<i64>| {
            let balance = balance.map(|n| new(integer, Parts::Integer(n)));
            new(account, Parts::Items(&[new(optional, Parts::Items(balance.as_slice()))]))
        };
        let entries = owners.iter().flat_map(|(name, balances)| {
            let accounts: Vec<_> = balances.iter().map(account).collect();
            [new(text, Parts::Text(name)), new(list, Parts::Items(&accounts))]
        });
        new(map, Parts::Items(&entries.collect::<Vec<_>>()))
    }
}

#[test]
fn a_value_moves_to_a_vm_of_another_image() {
    let owners: &[(_, &[_])] = &[("Conceição", &[Some(1), None]), ("Ana", &[])];
    let (value, other) = (Bank::new(0).value(owners), Bank::new(5));
    let mut vm = vm(&other.image);
    vm.call(other.identity, &[value.view()], &mut NoHost).unwrap();
    let expected = r#"["Conceição": [Conta(saldo: 1), Conta(saldo: nulo)], "Ana": []]"#;
    assert_eq!(vm.result().repr(1000), expected);
    assert!(vm.result().is_same(&other.value(owners).view()));
    assert_eq!(vm.result().repr(9), "[\"Concei…");
}

#[test]
fn the_first_difference_has_a_path() {
    let bank = Bank::new(0);
    let left = bank.value(&[("a", &[None]), ("b", &[Some(1), Some(2)])]);
    let difference = |owners: &[(&str, &[Option<i64>])]| {
        let right = bank.value(owners);
        let found = left.view().first_difference(&right.view())?;
        let [a, b] =
            [found.left, found.right].map(|side| side.map_or("-".into(), |it| it.repr(99)));
        Some(format!("{} {a} {b}", found.path))
    };
    assert_eq!(difference(&[("b", &[Some(1), Some(2)]), ("a", &[None])]), None);
    assert_eq!(
        difference(&[("b", &[Some(1), Some(3)]), ("a", &[None])]).unwrap(),
        r#"["b"][1].saldo 2 3"#
    );
    assert_eq!(difference(&[("a", &[Some(0)])]).unwrap(), r#"["a"][0].saldo nulo 0"#);
    assert_eq!(
        difference(&[("a", &[None]), ("b", &[Some(1)])]).unwrap(),
        r#"["b"][1] Conta(saldo: 2) -"#
    );
    assert_eq!(
        difference(&[("a", &[None]), ("b", &[Some(1), Some(2)]), ("c", &[])]).unwrap(),
        r#"["c"] - []"#
    );
}
