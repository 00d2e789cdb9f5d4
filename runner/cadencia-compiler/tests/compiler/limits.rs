//! Programs at the limits, which run, and past them, which get one diagnostic.

use cadencia_compiler::{Mode, limit_diagnostics, link};

use crate::program::{Program, with_large_stack};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Holds that `principal` is blocked by `code` and its neighbour is not. Gives the text blamed by
/// the one diagnostic of the file.
fn refusal(text: &str, code: &str) -> String {
    let text = format!("{text}\nfuncao vizinha() {{ imprimir([1].mapear(|n| n)) }}");
    let program = Program::checked(&text);
    let linked =
        link(&program.db, &[program.decl("principal"), program.decl("vizinha")], Mode::Normal);
    let problem = linked.entries[0].as_ref().unwrap_err();
    assert_eq!((problem.diagnostic.code.name, problem.file), (code, program.file()));
    assert!(linked.entries[1].is_ok());
    let [diagnostic] = &*limit_diagnostics(&program.db, program.file()) else {
        panic!("not one diagnostic")
    };
    assert_eq!(diagnostic.code.name, code);
    text[diagnostic.range].to_owned()
}

#[test]
fn endless_instantiation_is_blamed_on_the_use_that_grows() {
    let functions = "
funcao ida<T>(x: T) { volta([x]); volta((x, x)) }
funcao volta<U>(x: U) { ida(x) }
funcao principal() { volta(1) }";
    assert_eq!(refusal(functions, "endless-instantiation"), "volta([x])");
    let types = "
registro Ninho<T> { dentro: Ninho<Lista<T>>? = nulo }
funcao principal() { seja ninhos: Lista<Ninho<Inteiro>> = [] }";
    assert_eq!(refusal(types, "endless-instantiation"), "Ninho");
}

#[test]
fn generic_recursion_that_ends_is_compiled() {
    let program = Program::checked(
        "
funcao troca<A, B>(a: A, b: B, n: Inteiro) -> Texto {
  se n == 0 { repr([a]) } senao se n == 1 { troca([1], b, 0) } senao { troca(b, a, n - 1) }
}
funcao principal() { imprimir(troca(1, \"a\", 3)) }",
    );
    assert_eq!(limit_diagnostics(&program.db, program.file()), []);
    assert_eq!(program.output(Mode::Normal, false), "[[1]]\n");
}

#[test]
fn a_type_that_doubles_at_each_call_is_refused() {
    let steps = repeated(40, |n| format!("funcao f{n}<T>(x: T) {{ f{}((x, x)) }}\n", n + 1));
    let text = format!("{steps}funcao f40<T>(x: T) {{}}\nfuncao principal() {{ f0(1) }}");
    assert_eq!(refusal(&text, "too-large-to-compile"), "f0(1)");
}

#[test]
fn a_frame_of_too_many_slots_is_refused() {
    let wide = repeated(100, |_| "0..1, ".into());
    let copies = repeated(200, |n| format!("seja t{n} = t\n"));
    refusal(
        &format!("funcao principal() {{ seja t = ({wide})\n{copies} }}"),
        "too-large-to-compile",
    );
}

#[test]
fn the_largest_functions_run() {
    with_large_stack(|| {
        let locals = repeated(9_990, |n| format!("seja v{} = v{n} + 1\n", n + 1));
        let (sum, items) = (
            repeated(1_999, |_| " + v1".into()),
            repeated(20_000, |n| format!("({n}, \"{n}\"), ")),
        );
        let parts = repeated(300, |n| format!("${{v{n}}},"));
        let program = Program::checked(&format!(
            "funcao principal() {{
  seja v0 = 0
  {locals}
  seja (soma, lista) = (v9990{sum}, [{items}])
  imprimir((soma, lista.tamanho(), lista[12345], \"{parts}\".dividir(\",\")[299]))
}}"
        ));
        assert_eq!(limit_diagnostics(&program.db, program.file()), []);
        for mode in [Mode::Normal, Mode::Debug] {
            assert_eq!(
                program.output(mode, false),
                "(11989, 20000, (12345, \"12345\"), \"299\")\n"
            );
        }
    });
}
