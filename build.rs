//! Links `prova` at a fixed address on Linux, as `bun` and `node` are. Relocating it at each start would
//! take a tenth of a small run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bin=prova=-no-pie");
    }
}
