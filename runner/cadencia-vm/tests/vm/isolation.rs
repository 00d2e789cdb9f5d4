//! A VM costs what it touches, and shares nothing with another.

use std::sync::Arc;

use cadencia_vm::{FunctionId, Image, Op, Shape, Type};

use crate::assembly::{Assembly, NoHost, vm};

/// A program with so many globals, and a function that adds one to the last and returns it.
fn counter_among(globals: u32) -> (Arc<Image>, FunctionId) {
    let mut assembly = Assembly::new();
    let integer = assembly.ty(Type::Integer);
    let give = Op::Return { src: 0, count: 1 };
    for _ in 0..globals {
        let initialiser =
            assembly.function(&[], integer, &[Op::LoadInt { dst: 0, value: 40 }, give]);
        assembly.linker.add_global("g".into(), initialiser);
    }
    let global = globals - 1;
    let code = [
        Op::GetGlobal { dst: 0, global },
        Op::AddImm { dst: 0, a: 0, b: 1 },
        Op::SetGlobal { src: 0, global },
        give,
    ];
    let count = assembly.function(&[], integer, &code);
    (assembly.finish(), count)
}

#[test]
fn a_vm_costs_the_same_in_a_program_of_any_size() {
    let costs = [1, 20_000].map(|globals| {
        let (image, count) = counter_among(globals);
        let mut vm = vm(&image);
        let fresh = vm.footprint();
        vm.call(count, &[], &mut NoHost).unwrap();
        assert_eq!(image.globals().filter(|(id, ..)| vm.global(*id).is_some()).count(), 1);
        (fresh, vm.footprint(), vm.steps())
    });
    assert_eq!(costs[0], costs[1]);
    assert!(costs[0].1 < 100, "{costs:?}");
}

#[test]
fn reused_memory_shows_nothing_of_the_vm_before() {
    let (image, count) = counter_among(3);
    for _ in 0..3 {
        let mut vm = vm(&image);
        for expected in [41, 42] {
            vm.call(count, &[], &mut NoHost).unwrap();
            assert_eq!(vm.result().shape(), Shape::Integer(expected));
        }
    }
}
