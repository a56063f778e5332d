use std::{fs, io};

fn main() -> io::Result<()> {
    let mut sources = Vec::new();
    for entry in fs::read_dir("vendor")? {
        let path = entry?.path();
        if path.extension().is_some_and(|end| end == "c" || end == "S") {
            sources.push(path);
        }
    }
    sources.sort();
    cc::Build::new()
        .files(sources)
        .opt_level(2)
        .compile("x25519");
    println!("cargo:rerun-if-changed=vendor");
    Ok(())
}
