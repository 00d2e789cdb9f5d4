//! Whatever is typed, the checker ends, and what it lets through has no hole for the compiler.

use pulso_semantics::body::{Expr, ExprKind};
use pulso_semantics::{
    Db, Decl, Ty, all_declarations, body, dependencies, has_errors, library_files,
};

use crate::workspace::{Workspace, rounds};

const SAMPLE: &str = r#"
importe "json"
enum Forma<T> { Circulo(raio: T, nome: Texto = "c"), Ponto }
registro No { valor: Real = 0, proximo: No? = nulo
  funcao fim() -> Real { isto.proximo?.fim() ?? isto.valor } }
tipo Par = (Inteiro, Texto?)
seja (UM, DOIS) = (1, [2.5, 3])
funcao f<T>(xs: Lista<T>, g: funcao(T) -> Par) -> Mapa<Inteiro, Texto> {
  var (m, n) = ([:], 0)
  para (k, v) em xs.mapear(g) { se seja t = v { m[k] = "${t}!" } senao { continue } }
  funcao h(a: Inteiro = 1) -> Inteiro { se a > 9 { retorne a }; n += 1; h(a: a + 1) }
  enquanto h() < 3 { pare }
  m
}
grupo "g" { seja no = No(1)
  @tags("a") teste "${x}" para x em [0, UM] {
    seja r = escolha (Forma.Circulo(x), DOIS) {
      (Circulo(1 | 2..=5, _), [a, ..resto]) se a > -1 => resto.reduzir(0, |s, y| s + y)
      _ => tente { no.proximo!.fim() } capture e { falhar(e.codigo) }
    }
    assert_eq(json.analisar("1").real(), max(r, 0), mensagem: "m")
  } }
"#;

/// Checks `text`, and says whether it has no errors.
fn check(workspace: &mut Workspace, text: &str) -> bool {
    workspace.write("a", text);
    let (db, file) = (&workspace.db, workspace.file("a"));
    let is_clean = workspace.errors(file).is_empty();
    for decl in all_declarations(db, file).into_iter().filter(|decl| decl.has_body(db)) {
        let exprs = &body(db, decl).exprs;
        assert!(!exprs.iter().any(|it| it.ty.any(&|ty| matches!(ty, Ty::Unknown(_)))), "{text}");
        let is_hole = |it: &&Expr| it.kind == ExprKind::Error || it.ty.any(&|ty| *ty == Ty::Error);
        if let Some(hole) = exprs.iter().find(is_hole) {
            assert!(is_blocked(db, decl), "no error explains {hole:?} in\n{text}");
        }
    }
    is_clean
}

fn is_blocked<'db>(db: &'db dyn Db, decl: Decl<'db>) -> bool {
    let (mut waiting, mut seen) = (vec![decl], std::collections::HashSet::new());
    while let Some(next) = waiting.pop() {
        if has_errors(db, next) {
            return true;
        }
        waiting.extend(dependencies(db, next).into_iter().filter(|&used| seen.insert(used)));
    }
    false
}

#[test]
fn every_prefix_of_a_program_is_checked() {
    let mut workspace = Workspace::new(&[]);
    assert!(check(&mut workspace, SAMPLE), "{:#?}", workspace.errors(workspace.file("a")));
    SAMPLE.char_indices().for_each(|(end, _)| _ = check(&mut workspace, &SAMPLE[..end]));
}

#[test]
fn rows_that_are_cut_short_by_the_body_are_blocked() {
    for rows in ["[1].", "[1] +", "[1]?.", "[1].mapear(|n| n."] {
        let text = format!("teste \"${{n}}\" para n em {rows}{{ assert(n < 3) }}");
        assert!(!check(&mut Workspace::new(&[]), &text));
    }
}

#[test]
fn programs_with_words_swapped_are_checked() {
    let mut workspace = Workspace::new(&[]);
    let library = library_files(&workspace.db).into_iter().map(|file| file.text(&workspace.db));
    let with_bodies: Vec<_> =
        library.filter(|it| it.contains("escolha")).map(str::to_owned).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..rounds(500) {
        let text =
            if round % 10 == 0 { &with_bodies[round / 10 % with_bodies.len()] } else { SAMPLE };
        let parse = pulso_syntax::parse(text);
        let mut words: Vec<_> = parse.root().descendant_tokens().map(|it| it.text()).collect();
        for _ in 0..random.usize(1..4) {
            let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
            words[to] = if random.u8(..5) == 0 { "" } else { words[from] };
        }
        check(&mut workspace, &words.concat());
    }
}

#[test]
fn a_long_way_to_a_cycle_is_no_cycle() {
    let links: String = (0..1000).map(|n| format!("seja g{n} = g{}\n", n + 1)).collect();
    let workspace = Workspace::new(&[("a", &format!("{links}seja g1000 = g998"))]);
    assert_eq!(workspace.errors(workspace.file("a")).len(), 3);
}

#[test]
fn too_many_names_are_one_error() {
    let names =
        |prefix: &str, count| Vec::from_iter((0..count).map(|n| format!("{prefix}{n}"))).join(", ");
    let shapes = [
        (10_000, "a", "funcao f() { escolha [1] { [NAMES] => {}, _ => {} } }"),
        (256, "a", "seja (NAMES) = falhar(\"\")"),
        (256, "T", "funcao f<NAMES>() {}"),
        (65_535, "V", "enum E { NAMES }"),
    ];
    for (limit, prefix, shape) in shapes {
        let too_complex = |count| {
            let workspace =
                Workspace::new(&[("a", &shape.replace("NAMES", &names(prefix, count)))]);
            let errors = workspace.errors(workspace.file("a"));
            errors.iter().filter(|error| error.starts_with("too-complex")).count()
        };
        assert_eq!([limit, limit + 1, limit + 50].map(too_complex), [0, 1, 1], "{shape}");
    }
}

#[test]
fn a_type_that_doubles_after_it_was_checked_is_refused() {
    let variables = String::from_iter((0..=60).map(|n| format!("var a{n} = nulo\n")));
    let growth = String::from_iter((1..=60).map(|n| format!("a{} = (a{n}, a{n})\n", n - 1)));
    for shape in ["a0 == GROW", "a0 = GROW", "[a0, GROW]", "max(a0, GROW)", "a0 + GROW"] {
        let used = shape.replace("GROW", &format!("{{ {growth} a0 }}"));
        let workspace = Workspace::new(&[("a", &format!("funcao f() {{ {variables}{used} }}"))]);
        let errors = workspace.errors(workspace.file("a"));
        assert!(matches!(&errors[..], [only] if only.starts_with("too-complex")), "{errors:?}");
    }
}
