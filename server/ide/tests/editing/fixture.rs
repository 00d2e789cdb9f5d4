//! A project written as one text, and ways to show what a feature gave.
//!
//! A line `//- name` starts the file `name.pulso`. What comes before any is `main.pulso`.

use std::fmt::Write;
use std::path::PathBuf;

use prova_exec::Columns;
use prova_ide::editing::FileRange;
use prova_ide::{Analysis, Host};
use prova_messages::{Edit, Lang};
use prova_project::{Settings, apply_edits};
use pulso_semantics::{File, file_diagnostics};
use tempfile::TempDir;
use text_size::{TextRange, TextSize};

pub struct Fixture {
    pub host: Host,
    folder: TempDir,
    names: Vec<String>,
    cursor: (String, TextSize),
    revision: u64,
}

/// A snapshot, and the place of the cursor in it.
pub struct Cursor {
    pub analysis: Analysis,
    pub file: File,
    pub offset: TextSize,
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let settings = Settings { lang: Some(Lang::English), ..Settings::default() };
        let host = Host::new(folder.path(), settings, 0, None);
        let mut fixture = Self {
            host,
            folder,
            names: Vec::new(),
            cursor: ("main".into(), 0.into()),
            revision: 0,
        };
        let text = text.strip_prefix('\n').unwrap_or(text);
        let text =
            if text.starts_with("//- ") { text.to_owned() } else { format!("//- main\n{text}") };
        for file in text.split("//- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap();
            let text = fixture.without_cursor(name, text);
            fixture.write(&format!("{name}.pulso"), &text);
            fixture.names.push(name.to_owned());
        }
        fixture
    }

    fn without_cursor(&mut self, name: &str, text: &str) -> String {
        if let Some((before, _)) = text.split_once("$0") {
            self.cursor = (name.to_owned(), TextSize::of(before));
        }
        text.replacen("$0", "", 1)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Does what the server does when a watcher reports `name`.
    pub fn tell_changed(&mut self, name: &str) {
        self.revision += 1;
        self.host.disk_changed(&self.path(name), self.revision);
        self.host.reload(&self.path(name), self.revision);
    }

    /// Sets an unsaved text, which may move the cursor.
    pub fn edit(&mut self, name: &str, text: &str) {
        let text = self.without_cursor(name, text);
        self.revision += 1;
        self.host.set_buffer(
            &self.path(&format!("{name}.pulso")),
            Some(text.into()),
            self.revision,
        );
    }

    pub fn cursor(&self) -> Cursor {
        let analysis = self.host.snapshot(self.revision).unwrap();
        let file = analysis.project.file(&self.path(&format!("{}.pulso", self.cursor.0)));
        Cursor { analysis, file, offset: self.cursor.1 }
    }

    /// The edited files, and then the compile errors that the project is left with.
    pub fn after(&mut self, edits: Vec<(File, Edit)>) -> String {
        let mut shown = String::new();
        for name in self.names.clone() {
            let analysis = self.cursor().analysis;
            let file = analysis.project.file(&self.path(&format!("{name}.pulso")));
            let own: Vec<_> =
                edits.iter().filter(|it| it.0 == file).map(|it| it.1.clone()).collect();
            let text = (!own.is_empty()).then(|| apply_edits(file.text(analysis.db()), own));
            drop(analysis);
            if let Some(text) = text {
                writeln!(shown, "//- {name}\n{}", text.trim_end()).unwrap();
                self.edit(&name, &text);
            }
        }
        let analysis = self.cursor().analysis;
        for name in &self.names {
            for error in file_diagnostics(
                analysis.db(),
                analysis.project.file(&self.path(&format!("{name}.pulso"))),
            ) {
                writeln!(shown, "error in {name}: {}", error.message.get(Lang::English)).unwrap();
            }
        }
        shown
    }
}

impl Cursor {
    pub fn text(&self) -> &str {
        self.file.text(self.analysis.db())
    }

    pub fn whole(&self) -> TextRange {
        TextRange::up_to(TextSize::of(self.text()))
    }

    pub fn here(&self, range: TextRange) -> FileRange {
        FileRange { file: self.file, range }
    }

    /// Each place's first line, underlined and followed by its label.
    pub fn underlined(&self, places: impl IntoIterator<Item = (FileRange, String)>) -> String {
        let (mut shown, mut last) = (String::new(), None);
        for (FileRange { file, range }, label) in places {
            let source = self.analysis.project.source(file);
            let start = source.position(range.start(), Columns::CodePoints);
            let line = source.line_range(start.line);
            let name = file.path(self.analysis.db()).file_stem().unwrap().display().to_string();
            if last.replace((file, start.line)) != Some((file, start.line)) {
                writeln!(shown, "{name:<8}| {}", &source.text()[line]).unwrap();
            }
            let marks =
                "^".repeat(source.text()[range.intersect(line).unwrap()].chars().count().max(1));
            let underline =
                format!("{:8}| {}{marks} {label}", "", " ".repeat(start.column as usize));
            writeln!(shown, "{}", underline.trim_end()).unwrap();
        }
        shown
    }
}

/// What `look` shows for each of `texts`, after the line of the cursor.
pub fn each(texts: &[impl AsRef<str>], look: impl Fn(&Cursor) -> String) -> String {
    let section = |text: &str| {
        let line = text.lines().find(|line| line.contains("$0")).unwrap_or_default();
        format!("# {}\n{}\n", line.trim(), look(&Fixture::new(text).cursor()).trim_end())
    };
    Vec::from_iter(texts.iter().map(|text| section(text.as_ref()))).join("\n")
}

/// `project` once for each of `places`, which is a piece of it with a `$0` added.
pub fn at_each(project: &str, places: &[&str]) -> Vec<String> {
    let marked = |place: &&str| {
        let plain = place.replace("$0", "");
        assert!(project.contains(&plain), "no {plain:?} in the project");
        project.replacen(&plain, place, 1)
    };
    places.iter().map(marked).collect()
}

/// Two files that use most of the language.
pub const BANK: &str = r#"
importe "json"
importe "./conta"
importe { Conta, Tipo, abrir como nova } de "./conta"

seja (LIMITE, TAXA) = (100, 0.5)

/// A média dos saldos.
funcao média(contas: Lista<Conta>, padrão: Real = TAXA) -> Real {
  var total = 0
  para c em contas { total += c.saldo }
  funcao parte(n: Inteiro, de: Inteiro) -> Real { n.real() / de.real() }
  se contas.vazio() { retorne padrão }
  parte(total, de: contas.tamanho())
}

funcao taxa(t: Tipo?) -> Inteiro {
  escolha t {
    Poupanca(anos) | Tipo.Prazo(anos) se anos > 1 => anos
    _ => json.analisar("1").inteiro()
  }
}

grupo "Conta" {
  seja ana = Conta("Ana", saldo: LIMITE)
  antes { ana.sacar(1) }
  @tags("lento")
  teste "saca ${n}" para (n, resto) em [(1, 98)] {
    ana.sacar(valor: n)
    assert_eq(ana.saldo, resto)
  }
}

teste "média" {
  seja saldos = [nova("Bia"), conta.abrir("Eva")].mapear(|c| (c.titular, c.saldo))
  assert_eq(média([], padrão: 2.0), saldos[0].1.real())
}
//- conta
// Contas de banco.

exporte registro Conta {
  titular: Texto
  /// Em centavos.
  saldo: Inteiro = 0

  funcao sacar(valor: Inteiro) { isto.saldo -= valor }
}

exporte enum Tipo {
  Corrente
  Poupanca(anos: Inteiro)
  Prazo(anos: Inteiro)
}

exporte registro Caixa<T> {
  item: T

  funcao trocar<U>(outro: U) -> (T, Caixa<U>) { (isto.item, Caixa(outro)) }
}

/// Abre uma conta *vazia*.
exporte funcao abrir(titular: Texto) -> Conta { Conta(titular: titular) }
"#;
