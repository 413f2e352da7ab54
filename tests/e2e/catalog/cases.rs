//! The states in tests/cases/catalog. Each file says how to run it, and what is right.

use super::*;
use crate::cases::{comments, holds};

#[test]
fn each_case_reads_right() {
    let (kinds, mut faults) = (catalog(), Vec::new());
    for file in std::fs::read_dir(repository("tests/cases/catalog")).unwrap() {
        let file = file.unwrap().path().display().to_string();
        if !file.ends_with(".yaml") {
            continue;
        }
        let case = read(&file);
        let mut args: Vec<&str> = comments(&case, "run")[0].split(' ').collect();
        // The policy comes from its file and not from the binary, so that an edit needs no build.
        let at = args.iter().position(|arg| *arg == "--policy").unwrap() + 1;
        let kind = Kind::named(args[at]);
        if kinds.iter().all(|wanted| wanted.stem != kind.stem) {
            continue;
        }
        let policy = policy_file(&kind.stem);
        args[at] = &policy;
        args.extend(["--now", NOW, "-f", &file]);

        let output = offline(&args, "").unwrap();
        let claims = comments(&case, "right");
        assert!(!claims.is_empty(), "{file} says nothing of what is right");
        for claim in claims {
            if !holds(claim, &output) {
                faults.push(format!("{file}: {claim}, but:\n{output}"));
            }
        }
    }
    assert_none(&faults);
}
