//! Random well-typed programs do the same in every mode, and with a collection at each allocation.

use cadencia_compiler::Mode;

use crate::generator;
use crate::program::Program;

/// `PROVA_TEST_PROGRAMS` asks for more than these.
const PROGRAMS: u64 = 100;

#[test]
fn all_modes_agree() {
    let count = std::env::var("PROVA_TEST_PROGRAMS").map_or(PROGRAMS, |it| it.parse().unwrap());
    let mut lines = 0;
    for seed in 0..count {
        let text = generator::program(seed);
        let outputs = std::panic::catch_unwind(|| {
            let program = Program::checked(&text);
            let runs = [
                (Mode::Unoptimised, false),
                (Mode::Normal, false),
                (Mode::Normal, true),
                (Mode::Debug, true),
                (Mode::Coverage, false),
            ];
            runs.map(|(mode, stress)| (program.output(mode, stress), mode, stress))
        });
        let [(plain, ..), others @ ..] = outputs.unwrap_or_else(|_| panic!("seed {seed}:\n{text}"));
        for (output, mode, stress) in others {
            let first = plain.lines().zip(output.lines()).find(|(a, b)| a != b);
            assert!(output == plain, "seed {seed}, {mode:?}, stress {stress}: {first:?}\n{text}");
        }
        lines += plain.lines().count() as u64;
    }
    assert!(lines > 20 * count, "the programs print too little to compare");
}
