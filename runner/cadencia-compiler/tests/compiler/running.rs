//! Compiled programs against the VM's limits, and stopped, resumed and cloned as runners do.

use cadencia_compiler::{Entry, Mode, link};
use cadencia_vm::{
    Context, Failure, FailureKind, FunctionId, Host, HostError, Interrupt, Limits, Reply, Request,
    Stop, Vm,
};

use crate::program::{Printer, Program};

struct Run {
    vm: Vm,
    principal: FunctionId,
    interrupt: Interrupt,
    output: Printer,
}

impl Run {
    fn new(text: &str, mode: Mode, limits: Limits) -> Self {
        let program = Program::checked(text);
        let linked = link(&program.db, &[program.decl("principal")], mode);
        let Ok(Entry::Function(principal)) = linked.entries[0] else {
            panic!("{:?}", linked.entries)
        };
        let interrupt = Interrupt::default();
        let vm = Vm::new(linked.image, limits, interrupt.clone());
        Self { vm, principal, interrupt, output: Printer::default() }
    }

    fn start(&mut self) -> Result<(), Stop> {
        self.vm.call(self.principal, &[], &mut self.output)
    }

    fn failure(&mut self) -> Failure {
        match self.start() {
            Err(Stop::Failed(failure)) => *failure,
            other => panic!("{other:?}"),
        }
    }

    /// The error's code and message, then each frame's function and source text.
    fn report(&mut self) -> Vec<String> {
        let Failure { kind: FailureKind::Error(error), stack } = self.failure() else {
            panic!("an assertion")
        };
        let image = self.vm.image();
        let frames = stack.frames.iter().map(|frame| {
            let source = &image.file(frame.site.file).text[frame.site.range];
            format!("{}: {source}", image.function_name(frame.function))
        });
        [error.code, format!("{:?}", error.message)].into_iter().chain(frames).collect()
    }
}

fn with_small_heap(body: &str) -> Run {
    let imports = ["json", "processo", "regex"].map(|module| format!("importe \"{module}\"\n"));
    let text = format!("{}funcao principal() {{\n{body}\n}}", imports.concat());
    Run::new(
        &text,
        Mode::Normal,
        Limits { heap_bytes: 1 << 20, stress: false, ..Limits::default() },
    )
}

#[test]
fn the_heap_limit_holds_everywhere_and_cannot_be_caught() {
    let doubled = "var j = json.Json.Nulo; para _ em 0..80 { j = json.Json.Lista([j, j]) }";
    for body in [
        "seja l = [0]; enquanto verdadeiro { l.adicionar(1) }",
        "seja m = [0: 0]; enquanto verdadeiro { m[m.tamanho()] = 1 }",
        "var t = \"abc\"; enquanto verdadeiro { t += t }",
        "var l = [0]; enquanto verdadeiro { l = l + l }",
        "seja l = [()]; enquanto verdadeiro { l.estender(l) }",
        "var l = [()]; enquanto l.tamanho() > 0 { l = l + l }",
        "var f = || 0; enquanto verdadeiro { seja g = f; f = || g() }",
        "\"abc\".repetir(INTEIRO_MAX)",
        "\"a\".completar_fim(1_000_000_000_000)",
        "seja t = \"a\".repetir(100_000); t.substituir(\"a\", t)",
        "seja t = \"a\".repetir(100_000); regex.substituir(\"a\", t, t)",
        "rodar(|| { enquanto verdadeiro { imprimir(\"uma linha\") } })",
        "seja t = \"a\".repetir(100_000); rodar(|| {}, argumentos: preencher(1000, |_| t))",
        "seja t = \"a\".repetir(100_000); funcao f() { rodar(f, t) }; f()",
        "seja t = \"a\".repetir(100_000); funcao f() { imprimir(t); rodar(f) }; rodar(f)",
        "seja t = \"a\".repetir(100_000); processo.executar(preencher(1000, |_| t))",
        &format!("{doubled}; repr(j)"),
        &format!("{doubled}; json.gerar(j)"),
    ] {
        let report = with_small_heap(&format!("tente {{ {body} }} capture _ {{}}")).report();
        assert_eq!(report[0], "memoria", "{body}");
    }
}

#[test]
fn garbage_does_not_count_against_the_limit() {
    let mut run = with_small_heap(
        "seja a = \"a\".repetir(700_000); imprimir(a.tamanho())
         seja b = \"b\".repetir(700_000); imprimir(b.tamanho())
         var total = 0
         para i em 0..100 { total += preencher(10_000, |j| i + j).tamanho() }
         imprimir(total)",
    );
    run.start().unwrap();
    assert_eq!(run.output.0, "700000\n700000\n1000000\n");
}

#[test]
fn a_small_slice_does_not_keep_its_whole_text_alive() {
    for ballast in [0, 500_000] {
        let mut run = with_small_heap(&format!(
            "seja lastro = \"a\".repetir({ballast})
             seja partes = preencher(200, |i| \"${{i % 10}}é\".repetir(20_000).fatia(999, 1099))
             imprimir(partes.enumerar().contar(|(i, t)| t == \"é${{i % 10}}\".repetir(50)))
             assert(lastro != \"b\")"
        ));
        run.start().unwrap();
        assert_eq!(run.output.0, "200\n");
    }
}

#[test]
fn inlining_leaves_errors_and_their_stacks_as_they_were() {
    for failing in [
        "p.itens[n + 1]",
        "{ seja i = se n < 2 { 0 } senao { INTEIRO_MAX }; seja j = i + 1; p.itens[j] }",
        "p.itens[seguinte(se n < 2 { 0 } senao { INTEIRO_MAX })]",
        "2 * (n + INTEIRO_MAX / 2)",
        "p.itens.mapear(|x| x / (3 - n))[0]",
        "{ p.total += INTEIRO_MAX / 2; 0 }",
    ] {
        let text = format!(
            "registro P {{ itens: Lista<Inteiro>, total: Inteiro = 0 }}
             funcao seguinte(n: Inteiro) -> Inteiro {{ n + 1 }}
             funcao dentro(p: P, n: Inteiro) -> Inteiro {{ {failing} }}
             funcao meio(p: P, n: Inteiro) -> Inteiro {{ dentro(p, n) % 7 }}
             funcao principal() {{ seja p = P([1, 2, 3]); para n em 0..9 {{ imprimir(meio(p, n)) }} }}"
        );
        let [mut plain, mut fast] =
            [Mode::Unoptimised, Mode::Normal].map(|mode| Run::new(&text, mode, Limits::default()));
        assert!(
            !fast.vm.image().disassemble(fast.principal).contains("meio"),
            "nothing was inlined"
        );
        let report = plain.report();
        assert_eq!(report.last().unwrap(), "principal: meio(p, n)");
        assert_eq!((fast.report(), fast.output.0), (report, plain.output.0));
    }
}

#[test]
fn endless_recursion_keeps_both_ends_of_its_stack() {
    let text = "funcao f(n: Inteiro) -> Inteiro { f(n + 1) + 1 }\nfuncao principal() { f(0) }";
    let mut run = Run::new(text, Mode::Normal, Limits::default());
    let stack = run.failure().stack;
    assert!(stack.omitted > 100_000);
    assert_eq!((stack.frames.len(), stack.frames[99].function), (100, run.principal));
    assert_eq!(run.report()[0], "pilha");
}

const BUSY: &str = "
var vistos = [\"\": 0]
funcao principal() {
  para i em 0..3000 {
    seja chave = \"uma chave longa ${i * i % 97}\"
    vistos[chave] = vistos.obter_ou(chave, 0) + rodar(|| imprimir(i)).saida.tamanho()
  }
  imprimir(vistos.pares().ordenada())
}";

#[test]
fn a_run_that_is_interrupted_and_cloned_ends_like_one_that_is_not() {
    let mut whole = Run::new(BUSY, Mode::Normal, Limits::default());
    whole.start().unwrap();
    let mut run = Run::new(BUSY, Mode::Normal, Limits::default());
    run.interrupt.raise();
    assert!(matches!(run.start(), Err(Stop::Interrupted)));
    for _ in 0..2000 {
        assert!(matches!(run.vm.resume(&mut run.output), Err(Stop::Interrupted)));
    }
    run.interrupt.clear();
    for mut vm in [run.vm.clone(), run.vm] {
        let mut output = Printer::default();
        vm.resume(&mut output).unwrap();
        assert_eq!((&output.0, vm.steps()), (&whole.output.0, whole.vm.steps()));
    }
}

/// Raises the interrupt when the program prints.
struct Alarm(Interrupt);

impl Host for Alarm {
    fn request(&mut self, _: Request, _: &Context) -> Result<Reply, HostError> {
        self.0.raise();
        Ok(Reply::Done)
    }
}

#[test]
fn an_interrupt_stops_work_on_a_large_value_and_resuming_does_it_whole() {
    for (work, result) in [
        ("a == b", "verdadeiro"),
        ("a < b", "falso"),
        ("t == u", "verdadeiro"),
        ("t <= u", "verdadeiro"),
        ("listas.contem(b)", "verdadeiro"),
        ("listas.adicionar(b)", "falso"),
        ("listas.remover(b)", "verdadeiro"),
        ("textos[u]", "7"),
        ("copiar(a)", "[[0], [1], "),
        ("inteiros.ordenada()", "[-29999, -29998, "),
        ("reais.ordenada()", "[-29999.0, -29998.0, "),
        ("assert_eq(a, b)", "()"),
    ] {
        let text = format!(
            "funcao principal() {{
               seja (a, b) = (preencher(30_000, |i| [i]), preencher(30_000, |i| [i]))
               seja (t, u) = (\"ab\".repetir(100_000), \"ab\".repetir(100_000))
               seja (inteiros, reais) = (a.mapear(|l| -l[0]), a.mapear(|l| -l[0].real()))
               seja (listas, textos) = (conjunto([a]), [t: 7])
               imprimir(0)
               seja resultado = {work}
               imprimir(resultado)
             }}"
        );
        let mut run = Run::new(&text, Mode::Unoptimised, Limits::default());
        let alarm = &mut Alarm(run.interrupt.clone());
        assert!(matches!(run.vm.call(run.principal, &[], alarm), Err(Stop::Interrupted)));
        for _ in 0..10 {
            assert!(matches!(run.vm.resume(&mut run.output), Err(Stop::Interrupted)), "{work}");
        }
        assert_eq!(&text[run.vm.stack().frames[0].site.range], work);
        run.interrupt.clear();
        run.vm.resume(&mut run.output).unwrap();
        assert!(run.output.0.starts_with(result), "{work}");
    }
}

#[test]
fn the_budget_of_steps_is_exact() {
    let with_budget = |steps| Run::new(BUSY, Mode::Normal, Limits { steps, ..Limits::default() });
    let mut free = with_budget(u64::MAX);
    free.start().unwrap();
    assert!(with_budget(free.vm.steps() + 1).start().is_ok());
    assert!(matches!(with_budget(free.vm.steps() - 1).start(), Err(Stop::OutOfSteps)));
}

#[test]
fn a_search_on_its_own_thread_gives_its_result() {
    let text = "importe \"regex\"
        funcao principal() { imprimir(regex.todos(r\"b{900}|c\", \"a\".repetir(90_000) + \"c\")) }";
    let mut run = Run::new(text, Mode::Normal, Limits::default());
    run.start().unwrap();
    assert_eq!(run.output.0, "[\"c\"]\n");
}
