//! The shape of the source: what may import what, and who may know a built-in source by name.

use super::*;

/// Each file below `src/`, by its path there, with its code less comments and tests.
fn sources() -> Vec<(String, String)> {
    let files = output(Command::new("find").args([".", "-name", "*.rs"]).current_dir(repository("src")), "").unwrap();
    let mut sources = Vec::new();
    for path in files.lines().map(|line| &line[2..]).filter(|path| !path.contains("test")) {
        let text = read(&repository(&format!("src/{path}")));
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = code.filter(|line| !line.trim_start().starts_with("//"));
        sources.push((path.to_owned(), Vec::from_iter(code).join("\n")));
    }
    assert!(sources.len() > 50);
    sources
}

#[test]
fn only_its_source_its_types_the_registry_and_the_flags_name_k0rdent() {
    let allowed = ["source/k0rdent/", "api/k0rdent.rs", "source/registry.rs", "cli/flags.rs"];
    for (path, code) in sources().iter().filter(|(path, _)| !allowed.iter().any(|start| path.starts_with(start))) {
        let code = code.replace("mod k0rdent;", "").to_lowercase();
        for name in ["k0rdent", "clusterdeployment", "serviceset", "multiclusterservice"] {
            assert!(!code.contains(name), "{path} names {name}");
        }
    }
}

#[test]
fn pure_modules_import_no_io_and_read_no_clock() {
    let with_io =
        ["admission", "installation", "allocator", "cli", "client", "controller", "tasks", "telemetry", "watch"];
    let forbidden = "tokio axum futures tracing async await Client Api fs net stdin stdout println eprintln";
    for (path, code) in sources() {
        if path == "main.rs" || with_io.contains(&path.split(['/', '.']).next().unwrap()) {
            continue;
        }
        // Every other piece between quotes is a text.
        let code: String = code.replace("\\\"", "").replace("'\"'", "").split('"').step_by(2).collect();
        for word in code.split(|c: char| !c.is_alphanumeric() && c != '_') {
            assert!(!with_io.contains(&word) && !forbidden.split(' ').any(|name| name == word), "{path} uses {word}");
        }
        assert!(!code.contains("::now()"), "{path} reads a clock");
    }
}
