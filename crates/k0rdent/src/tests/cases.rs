//! The states in tests/cases/k0rdent. The second line of each file gives the right cells.

use super::*;

#[test]
fn every_case_reads_as_its_comment_says() {
    let folder = fixtures::repository("tests/cases/k0rdent");
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.is_file());
    assert!(files.len() >= 25);
    for file in files {
        let content = std::fs::read_to_string(&file).unwrap();
        let mut scene = Scene::empty().without_sveltos();
        for object in content.split("\n---\n").map(yaml) {
            scene.apply(kind_of(&object).unwrap(), object);
        }
        let line = content.lines().find_map(|line| line.strip_prefix("# Right at ")).unwrap();
        let (time, claims) = line.trim_end_matches('.').split_once(": ").unwrap();
        let fields = scene.settle(Kind::ClusterDeployment, &Key::new("team", "c"), time.parse().unwrap());

        for claim in claims.split("; ") {
            let holds = match claim.split_once(' ').unwrap() {
                ("STATUS", words) => words.split(" or ").any(|word| word == text(&fields, "shortStatus")),
                ("SERVICES", ratio) => ratio == text(&fields, "servicesRatio"),
                ("NODES", ratio) => ratio == text(&fields, "nodesRatio"),
                ("ERRORS", "gives a cause") => !text(&fields, "errorSummary").is_empty(),
                ("ERRORS", has) => text(&fields, "errorSummary").contains(has.split('"').nth(1).unwrap()),
                _ => panic!("{claim}"),
            };
            assert!(holds, "{}: {claim}: {fields:?}", file.display());
        }
    }
}
