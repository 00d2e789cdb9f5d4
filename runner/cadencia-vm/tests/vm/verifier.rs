//! The verifier refuses what a faulty compiler could emit.

use cadencia_vm::{Op, Type};

use crate::assembly::Assembly;

/// The verdict on a `funcao(Inteiro, Texto) -> Inteiro`. Function 0 returns a constant.
fn verdict(code: &[Op]) -> String {
    let mut assembly = Assembly::new();
    let (integer, text) = (assembly.ty(Type::Integer), assembly.ty(Type::Text));
    assembly.function(&[], integer, &[Op::LoadInt { dst: 0, value: 1 }, RETURN]);
    assembly.function(&[integer, text], integer, code);
    // A debug build verifies while it links.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| assembly.finish().verify())) {
        Ok(Ok(())) => "accepted".into(),
        Ok(Err(fault)) => fault,
        Err(panic) => *panic.downcast::<String>().unwrap(),
    }
}

const RETURN: Op = Op::Return { src: 0, count: 1 };

#[test]
fn each_kind_of_fault_is_named() {
    let skip_one = Op::JumpZero { a: 0, target: 2 };
    let length = Op::TextLength { dst: 0, text: 1 };
    let cases: [(&[Op], &str); 11] = [
        (&[length, RETURN], "accepted"),
        (&[skip_one, Op::Clear { dst: 1, count: 1 }, length, RETURN], "accepted"),
        (&[Op::Add { dst: 0, a: 0, b: 1 }, RETURN], "r1 is not Int"),
        (&[Op::AddReal { dst: 2, a: 0, b: 0 }, RETURN], "r0 is not Real"),
        (&[Op::Move { dst: 0, src: 5 }, RETURN], "r5 is not initialised"),
        (&[skip_one, Op::LoadInt { dst: 1, value: 7 }, length, RETURN], "r1 is not Ref"),
        (&[Op::Call { dst: 0, args: 1, function: 0 }, length, RETURN], "r1 is not Ref"),
        (&[Op::LoadInt { dst: 8, value: 0 }, RETURN], "outside the frame"),
        (&[Op::Jump { target: 2 }, RETURN], "jumps out"),
        (&[length], "runs off the end"),
        (&[Op::Return { src: 0, count: 0 }], "wrong number of slots"),
    ];
    for (code, expected) in cases {
        let verdict = verdict(code);
        assert!(verdict.contains(expected), "{code:?} gave {verdict}");
    }
}

#[test]
fn a_kind_that_a_later_turn_changes_is_refused() {
    let code = [
        Op::TextLength { dst: 0, text: 1 },
        Op::Move { dst: 1, src: 0 },
        Op::JumpZero { a: 0, target: 0 },
        RETURN,
    ];
    assert!(verdict(&code).contains("at 0 of `f`: r1 is not Ref"));
}
