//! Seeded random edits, after which the server must agree with a new process.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::client::{Editor, list, text};
use crate::results::failures;
use crate::runs::verdicts;

/// A file is its slots, one after another, and a slot is one of its variants. The first compile.
type Slots = &'static [&'static [&'static str]];

const BASE: Slots = &[
    &["exporte seja TAXA = 2", "exporte seja TAXA = 3", "exporte seja TAXA = 2.5", "seja TAXA = 2"],
    &[
        "exporte tipo Numero = Inteiro",
        "/* é */ exporte tipo Numero = Inteiro",
        "exporte tipo Numero = Real",
    ],
    &[
        "exporte funcao vezes(n: Numero, por: Inteiro = 2) -> Inteiro { n * por }",
        "exporte funcao vezes(n: Numero, por: Inteiro = 3) -> Inteiro { n * por }",
        "exporte funcao vezes(n: Numero, por: Inteiro = TAXA) -> Inteiro {\n  // 😀\n  n * por\n}",
        "exporte funcao vezes(n: Numero, por: Inteiro = 2) -> Inteiro { n / (por - 2) }",
        "exporte funcao vezes(n: Numero, por: Inteiro = 2) -> Inteiro { n * ",
        "",
    ],
    &[
        "exporte registro Conta {\n  saldo: Inteiro = 10",
        "exporte registro Conta {\n  saldo: Inteiro = 11",
        "exporte registro Conta {\n  saldo: Inteiro = 10\n  dono: Texto = \"\"",
    ],
    &[
        "  funcao total() -> Inteiro { isto.saldo }\n}",
        "  funcao total() -> Inteiro { isto.saldo + TAXA }\n}",
        "}",
    ],
    &[
        "exporte funcao linhas() -> Lista<Inteiro> { [1, 2] }",
        "exporte funcao linhas() -> Lista<Inteiro> { [2, 3, 2] }",
        "exporte funcao linhas() -> Lista<Inteiro> { [] }",
    ],
];

const OTHER: Slots = &[
    &["exporte seja TAXA = 2", "exporte seja TAXA = 5"],
    &[
        "teste \"aqui\" { assert_eq(TAXA, 2) }",
        "",
        "teste \"aqui\" { assert_eq(TAXA, 5) }\nteste \"aqui\" {}",
    ],
];

const SUITE: Slots = &[
    &["importe \"arquivos\"\nimporte \"./base\"\nimporte { vezes, Conta } de \"./base\""],
    &["importe { TAXA } de \"./base\"", "importe { TAXA } de \"./sub/outro\"", "seja TAXA = 7"],
    &["var passos = 0", "var passos = 1"],
    &[
        "",
        "antes { passos += 1 }",
        "depois { assert(passos < 1) }",
        "funcao max(a: Inteiro, b: Inteiro) -> Inteiro { a }",
    ],
    &[
        "teste \"vezes\" { assert_eq(vezes(2), 4) }",
        "teste \"vezes\" { assert_eq([2].mapear(|n| vezes(n)), [4]) }",
        "teste \"taxa\" {}",
        "teste \"vez",
    ],
    &[
        "teste \"taxa\" { assert_eq(max(1, TAXA) + passos, 2) }",
        "@ignorar(\"x\")\nteste \"taxa\" { assert(falso) }",
    ],
    &[
        "grupo \"conta\" {\n  seja conta = Conta()",
        "grupo \"conta\" {\n  seja conta = Conta(saldo: 9)",
        "@falha_esperada(\"x\")\ngrupo \"conta\" {\n  seja conta = Conta()",
    ],
    &[
        "",
        "  antes { conta.saldo += 1 }\n  antes { conta.saldo *= 2 }",
        "  antes { conta.saldo *= 2 }\n  antes { conta.saldo += 1 }",
    ],
    &[
        "  teste \"total\" { assert_eq(conta.total(), 10) }\n  teste \"mostra\" { assert_eq(texto(conta), \"Conta(saldo: 10)\") }\n}",
    ],
    &[
        "teste \"linha ${n}\" para n em base.linhas() { assert(n < 3) }",
        "teste \"linha ${n}\" para n em [1, TAXA] { assert(n < 3) }",
    ],
    &[
        "teste \"lê\" { assert_eq(arquivos.ler(recurso(\"dados.txt\")), \"a\") }",
        "teste \"lê\" para l em arquivos.ler(recurso(\"dados.txt\")).linhas() { assert_eq(l, \"a\") }",
    ],
];

const DATA: Slots = &[&["a", "b", "a\nc"]];

const FILES: [(&str, Slots); 4] =
    [("base.pulso", BASE), ("suite.pulso", SUITE), ("sub/outro.pulso", OTHER), ("dados.txt", DATA)];

pub struct Session {
    pub editor: Editor,
    pub random: fastrand::Rng,
    /// The variant of each slot of each file.
    chosen: Vec<Vec<usize>>,
}

fn render(slots: Slots, chosen: &[usize]) -> String {
    Vec::from_iter(slots.iter().zip(chosen).map(|(slot, &variant)| slot[variant])).join("\n")
}

impl Session {
    /// The first two files are edited in buffers, and the others on disk.
    pub fn start(seed: u64) -> Self {
        let chosen: Vec<_> = FILES.iter().map(|(_, slots)| vec![0; slots.len()]).collect();
        let mut editor = Editor::spawn("projeto", &[]);
        FILES
            .iter()
            .zip(&chosen)
            .for_each(|((name, slots), it)| editor.write(name, &render(slots, it)));
        editor.initialize(|_| {});
        FILES[..2].iter().for_each(|(name, _)| editor.open(name));
        Self { editor, random: fastrand::Rng::with_seed(seed), chosen }
    }

    pub fn edit(&mut self) {
        let file = *self.random.choice(&[0, 0, 0, 1, 1, 1, 2, 3]).unwrap();
        let ((name, slots), chosen) = (FILES[file], &mut self.chosen[file]);
        let slot = self.random.usize(..slots.len());
        let start = render(&slots[..slot], chosen).len() + usize::from(slot > 0);
        let old = start..start + slots[slot][chosen[slot]].len();
        // Going back often keeps most cases compiling.
        let goes_back = chosen[slot] > 0 && self.random.bool();
        chosen[slot] = if goes_back { 0 } else { self.random.usize(..slots[slot].len()) };
        if file < 2 {
            return self.editor.splice(name, old, slots[slot][chosen[slot]]);
        }
        self.editor.write(name, &render(slots, chosen));
        if self.random.u8(..5) == 0 {
            std::fs::remove_file(self.editor.root.join(name)).unwrap();
        }
        self.editor.tell_changed(&[name]);
    }

    /// A new server on the same folder, with the same buffers.
    fn fresh(&self) -> Editor {
        let mut fresh = Editor::spawn("outro", &[]);
        fresh.root.clone_from(&self.editor.root);
        fresh.initialize(|_| {});
        FILES[..2].iter().for_each(|(name, _)| fresh.open_with(name, &self.editor.text(name)));
        fresh
    }

    /// Compares results, catalog and diagnostics, asked for and pushed.
    pub fn assert_equals_fresh(&mut self, seed: u64) {
        let (mut fresh, what) = (self.fresh(), self.describe(seed));
        let editor = &mut self.editor;
        let expected = catalog(&mut fresh);
        assert_eq!(verdicts(editor.run(&[]).0), verdicts(fresh.run(&[]).0), "{what}");
        for (name, _) in &FILES[..3] {
            // What was pushed, with no request to prompt it, comes to be the same.
            let tests = expected.get(*name).map(list).unwrap_or_default();
            editor.wait_until(|it| list(&it.last("prova/catalogChanged", name)["tests"]) == tests);
            let exists = editor.root.join(name).exists();
            let diagnostics = if exists { fresh.pull(name) } else { Vec::new() };
            assert!(!exists || editor.pull(name) == diagnostics, "{name}: {what}");
            editor.pushed(name, |shown| shown == diagnostics);
        }
        assert_eq!(catalog(editor), expected, "{what}");
    }

    fn describe(&self, seed: u64) -> String {
        format!("seed {seed}, variants {:?}", self.chosen)
    }
}

fn catalog(editor: &mut Editor) -> BTreeMap<String, Value> {
    let files = list(&editor.request("prova/listTests", json!({}))["files"]);
    files.iter().map(|file| (text(&file["id"]), file["tests"].clone())).collect()
}

#[test]
fn incremental_equals_fresh() {
    for seed in 0..4 {
        let mut session = Session::start(seed);
        for _ in 0..8 {
            (0..session.random.usize(1..5)).for_each(|_| session.edit());
            session.assert_equals_fresh(seed);
        }
    }
}

/// The last verdict that the events of all runs gave each case, without what moves with edits.
fn shown(editor: &Editor) -> BTreeMap<String, Value> {
    let batches = editor.notifications("prova/testEvents");
    let events = batches.iter().flat_map(|batch| list(&batch["events"]));
    let finished = events.filter(|it| it["type"] == "CaseFinished" && it["outcome"] != "cancelled");
    let gist =
        |it: &Value| json!([it["outcome"], it["failure"]["actual"], it["failure"]["message"]]);
    finished.map(|event| (text(&event["id"]), gist(&event))).collect()
}

#[test]
fn live_results_equal_those_of_a_fresh_run() {
    for seed in 100..104 {
        let mut session = Session::start(seed);
        session.editor.run(&[]);
        session.editor.request("prova/setLive", json!({ "enabled": true }));
        for _ in 0..12 {
            (0..session.random.usize(1..4)).for_each(|_| session.edit());
            let mut fresh = session.fresh();
            fresh.run(&[]);
            let mut expected = shown(&fresh);
            // What does not compile keeps its last result, and an ignored case may not compile.
            expected.retain(|_, gist| gist[0] != "blocked" && gist[0] != "ignored");
            println!("{}: {expected:?}", session.describe(seed));
            session.editor.wait_until(|editor| {
                let shown = shown(editor);
                expected.iter().all(|(id, gist)| shown.get(id) == Some(gist))
            });
            let current = |shown: &[Value]| {
                let failures = failures(shown).into_iter().filter(|it| it["severity"] == 1);
                let of_cases = failures.filter(|it| it["relatedInformation"].is_array());
                Vec::from_iter(of_cases.map(|it| (it["message"].clone(), it["range"].clone())))
            };
            let failed = current(&fresh.pull("suite.pulso"));
            session
                .editor
                .pushed("suite.pulso", |shown| failed.iter().all(|it| current(shown).contains(it)));
        }
    }
}
