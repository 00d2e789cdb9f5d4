//! What `prova bench` says.

use crate::messages;

messages! {
    about() { pt: "Mede o tempo de cada `medida`", en: "Time each `medida`" }
    repeat_help() { pt: "Quantas amostras tirar de cada uma [padrão: 15]", en: "How many samples to take of each [default: 15]" }
    baseline_help() {
        pt: "Mede também esta revisão do git, e compara",
        en: "Also measure this git revision, and compare",
    }

    no_benchmarks() { pt: "nenhuma medida foi selecionada", en: "no benchmark was selected" }
    write_one() { pt: "escreva uma assim: medida \"nome\" {{ … }}", en: "write one like this: medida \"name\" {{ … }}" }
    measured() { pt: "MEDIU", en: "TIMED" }
    sampling(samples, laps) { pt: "{samples} de {laps}", en: "{samples} of {laps}" }
    faster(factor) { pt: "{factor}× mais rápido", en: "{factor}× faster" }
    slower(factor) { pt: "{factor}× mais lento", en: "{factor}× slower" }
    within_noise() { pt: "dentro do ruído", en: "within the noise" }
    ratio(ratio, judgement) { pt: "razão {ratio} · {judgement}", en: "ratio {ratio} · {judgement}" }
    at_revision(revision, what) { pt: "em {revision}: {what}", en: "at {revision}: {what}" }
    absent() { pt: "esta medida não existe", en: "there is no such benchmark" }
    geometric_mean(revision, ratio) {
        pt: "média geométrica ante {revision}: {ratio}",
        en: "geometric mean against {revision}: {ratio}",
    }
    trend(day, medians) { pt: "desde {day}: {medians}", en: "since {day}: {medians}" }
    not_recorded(reason) { pt: "nada foi registrado no histórico: {reason}", en: "nothing was added to the history: {reason}" }
    uncommitted() { pt: "há mudanças sem commit", en: "there are uncommitted changes" }
    unreadable_history(path) {
        pt: "`{path}` está danificado ou é de uma versão mais nova",
        en: "`{path}` is damaged, or from a newer version",
    }
}

pub mod count {
    crate::amounts! {
        benchmarks { pt: "medida" | "medidas", en: "benchmark" | "benchmarks" }
        samples { pt: "amostra" | "amostras", en: "sample" | "samples" }
        laps { pt: "volta" | "voltas", en: "iteration" | "iterations" }
    }
}
