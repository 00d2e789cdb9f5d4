//! Where a debugger can stop in a file, whichever part of it a run reaches.

use cadencia_vm::{Function, Op};
use pulso_semantics::{Db, File, all_declarations, has_errors};
use text_size::TextRange;

use crate::Mode;
use crate::unit::{any_instance, unit};

/// The statements of the declarations that compile, in the order of their starts.
pub fn statements(db: &dyn Db, file: File) -> Vec<TextRange> {
    let mut found = Vec::new();
    for decl in all_declarations(db, file) {
        if decl.has_body(db)
            && !has_errors(db, decl)
            && let Ok(unit) = unit(db, &any_instance(db, decl), Mode::Debug)
        {
            let (functions, origin) =
                (unit.closures.iter().chain([&unit.function]), decl.offset(db));
            found.extend(functions.flat_map(statements_of).map(|range| range + origin));
        }
    }
    found.sort_by_key(|range| range.start());
    found
}

fn statements_of(function: &Function) -> impl Iterator<Item = TextRange> {
    let positions = (0..).zip(&function.code).filter(|(_, op)| matches!(op, Op::Statement {}));
    let ranges = positions.filter_map(|(position, _)| {
        let marks_so_far = function.marks.partition_point(|mark| mark.at <= position);
        Some(function.marks[..marks_so_far].last()?.range)
    });
    ranges.filter(|range| !range.is_empty())
}
