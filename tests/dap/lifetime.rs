//! Time limits, and what is left however debugging ends.

use std::time::Duration;

use serde_json::json;

use crate::client::Client;

#[test]
fn only_running_counts_against_the_time_limit() {
    let text = r#"
@tempo_limite(2000)
teste "pausado" {
  imprimir(1)
}
@tempo_limite(100)
teste "sem fim" { enquanto verdadeiro {} }"#;
    let mut client = Client::debugging(text, &["imprimir"]);
    client.stop("breakpoint");
    std::thread::sleep(Duration::from_millis(2100));
    assert_eq!(client.go("continue").outcomes(), ["passed", "timeout"]);
}

#[cfg(unix)]
#[test]
fn a_case_gets_no_more_time_than_in_a_normal_run() {
    let text = r#"
importe "processo"
@tempo_limite(400)
teste "lento" { processo.executar(["sleep", "3"]) }
@tempo_limite(100)
teste "tagarela" { enquanto verdadeiro { imprimir("") } }"#;
    assert_eq!(Client::debugging(text, &[]).outcomes(), ["timeout", "timeout"]);
}

#[test]
fn a_disconnect_cancels_the_cases_and_ends_the_adapter() {
    let text = "teste \"a\" { imprimir(\"vai\"); enquanto verdadeiro {} }\nteste \"b\" {}";
    let mut client = Client::debugging(text, &[]);
    client.await_output("vai");
    client.ask("disconnect", json!({}));
    assert_eq!(client.outcomes(), ["cancelled", "cancelled"]);
    assert!(client.adapter.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn no_process_or_scratch_folder_outlives_the_adapter() {
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::Instant;

    let endings: [fn(&mut Client); 3] = [
        |client| _ = client.ask("terminate", json!({})),
        |client| drop(client.adapter.stdin.take()),
        |client| client.adapter.kill().unwrap(),
    ];
    let text = r#"
importe "processo"
@tempo_limite(600000)
teste "t" {
  imprimir(processo.executar(["sh", "-c", "sleep 600 >/dev/null & echo $! $PWD"]).saida)
  processo.executar(["sleep", "600"])
}"#;
    for end in endings {
        let mut client = Client::debugging(text, &[]);
        client.await_output("/");
        let output = client.output("stdout");
        let (id, scratch) = output.trim().split_once(' ').unwrap();
        // A zombie is dead too: in a container there may be nobody to collect it.
        let is_running = || {
            let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            let probe =
                Command::new("sh").args(["-c", "kill -0 $0", id]).stderr(Stdio::null()).status();
            probe.unwrap().success() && !status.contains(") Z ")
        };
        assert!(is_running() && Path::new(scratch).is_dir());
        end(&mut client);
        let start = Instant::now();
        while is_running() || Path::new(scratch).exists() {
            assert!(start.elapsed() < crate::client::PATIENCE);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
