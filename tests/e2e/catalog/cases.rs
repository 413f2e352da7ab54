//! The states in tests/cases/catalog. Each file says how to run it, and what is right.

use super::*;

fn comments<'a>(case: &'a str, key: &str) -> Vec<&'a str> {
    case.lines().filter_map(|line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": ")).collect()
}

/// A claim is `output has TEXT`, or `COLUMN is A or B` about the first row.
fn holds(claim: &str, output: &str) -> bool {
    if let Some(part) = claim.strip_prefix("output has ") {
        return output.contains(part);
    }
    let (column, values) = claim.split_once(" is ").unwrap();
    let cells = Table::parse(output).select(column);
    values.split(" or ").any(|value| value == cells[0])
}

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
