//! `preview` beside kubectl, on the oddest columns that an owner could write.

use std::collections::BTreeMap;

use super::*;

/// A map that a wildcard or `..` passes through has one match at most, since the server's order there is random.
fn spec() -> Value {
    json!({
        "one": {"key": "only"},
        "keys": {"a.b/c-d": "dotted", "a b": "spaced", "é": "accent", "*": "star", "a=b": "equals", "": "blank", "0": "zero"},
        "words": ["a", "b", "c", "d", "e"],
        "none": [],
        "grid": [[], [1, 2], [3]],
        "rows": [[1, 2], [3]],
        "holes": [null, ["x"]],
        "items": [
            {"t": "A", "n": 1, "f": 1.5, "on": false, "tags": ["x"], "max": 0},
            {"t": "B", "n": 2, "f": 2.5, "on": true, "tags": ["y", "z"], "max": 2, "rare": "here"},
            {"t": "a)b", "n": 3, "f": 3.5, "on": true, "tags": [], "max": 9},
            {"t": "it's é=1", "n": -4, "f": -0.5, "on": true, "tags": [], "max": 9},
        ],
        "mixed": [{"v": 1, "t": "int"}, {"v": 1.5, "t": "float"}],
        "whole": [{"v": 3.0, "t": "three"}],
        "nulls": ["x", null],
        "text": "hi",
    })
}

const PATHS: &str = r#"
.spec.one[*]
.spec.one.*
.spec.one['*']
.spec.one[0]
.spec.one
.spec['one']['key']
.spec['one.key']
.spec['missing','text']
.spec['text', 'one']
.spec.keys.a\.b/c-d
.spec.keys['a\.b/c-d']
.spec.keys['a.b/c-d']
.spec.keys.a\ b
.spec.keys['a b']
.spec.keys.é
.spec.keys.\*
.spec.keys.a=b
.spec.keys.
.spec.keys['']
.spec.keys.0
.spec.words.0
.spec.words.*
.spec.words[*]
.spec.words[]
.spec.words[:]
.spec.words[-1]
.spec.words[-5]
.spec.words[-6]
.spec.words[5]
.spec.words[007]
.spec.words[1:3]
.spec.words[1:9]
.spec.words[3:1]
.spec.words[2:2]
.spec.words[-2:]
.spec.words[:-4]
.spec.words[-2:0]
.spec.words[1::2]
.spec.words[::0]
.spec.words[::-1]
.spec.words[3,1]
.spec.words[3, 9]
.spec.words[2:2,4]
.spec.words[1,]
.spec.words.[0]
.spec.words[9223372036854775807]
.spec.none[0]
.spec.none[-1]
.spec.none[*]
.spec.grid[*][*]
.spec.grid[1:][*]
.spec.rows[*][1]
.spec.rows[*][-1]
.spec.holes[*][0]
.spec.holes[0]
.spec.text[0]
.spec.text.length
.spec .text
.spec@.text
.spec$.text
.spec.text extra
.spec.text 'other'
.spec.text 5
.spec.text true
.
..rare
.spec..rare
.spec.items..t
.spec.items..['rare']
.spec.one..
.spec.items...rare
.spec.items[*].rare
.spec.items[::2].rare
.spec.items[1::2].rare
.spec.items[?(@.t=="B")].n
.spec.items[?(@.t=='B')].n
.spec.items[?( @.t == "B" )].n
.spec.items[?(.t=="B")].n
.spec.items[?("B"==@.t)].n
.spec.items[?(@['t']=="B")].n
.spec.items[?(@.t!="A")].n
.spec.items[?(@.t>"B")].n
.spec.items[?(@.t=="a)b")].n
.spec.items[?(@.t=="it's é=1")].n
.spec.items[?(@.t=='it\'s \u00e9=1')].n
.spec.items[?(@.t==B)].n
.spec.items[?(@.t="B")].n
.spec.items[?(@.t==="B")].n
.spec.items[?(@.t<>"B")].n
.spec.items[?(@.t==2)].n
.spec.items[?(@.n=="2")].t
.spec.items[?(@.n==2)].t
.spec.items[?(@.n==+2)].t
.spec.items[?(@.n==2.0)].t
.spec.items[?(@.n>=2)].t
.spec.items[?(@.n<=-4)].t
.spec.items[?(@.n<1)].t
.spec.items[?(@.n>1e0)].t
.spec.items[?(@.f>2)].t
.spec.items[?(@.f>2.0)].t
.spec.items[?(@.f>2.)].t
.spec.items[?(@.f<-.25)].t
.spec.items[?(@.n==@.max)].t
.spec.items[?(@.n<$.max)].t
.spec.items[?(@.on==true)].t
.spec.items[?(@.on!=false)].t
.spec.items[?(@.on>false)].t
.spec.items[?(@.on==True)].t
.spec.items[?(@.on)].t
.spec.items[?(@.rare)].t
.spec.items[?(@.rare!="x")].t
.spec.items[?(@.rare==null)].t
.spec.items[?(@.tags[1])].t
.spec.items[?(@.tags[0]=="x")].t
.spec.items[?(@.tags[*]=="x")].t
.spec.items[?(@.tags=="x")].t
.spec.items[?()].t
.spec.items[?(@.t=="B")].tags[?(@=="z")]
.spec.items[?(@.t=="B")][0]
.spec.words[?(@>"c")]
.spec.one[?(@.key)]
.spec.mixed[?(@.v>0)].t
.spec.mixed[?(@.v>0.5)].t
.spec.whole[?(@.v==3)].t
.spec.whole[?(@.v==3.0)].t
.spec.nulls[?(@=="x")]
.spec.nulls[?(@)]
.spec.holes[*][?(@=="x")]
"#;

/// Each is followed by a good column, which it takes with it.
const BROKEN_PATHS: &str = r#"
.spec.words[
.spec.words[a]
.spec.words[ 1 ]
.spec.words[+1]
.spec.words[-]
.spec.words[1:2:3:4]
.spec["text"]
.spec.text,.spec.one
.spec.text | length
.spec.text\
.spec..*
.spec....text
.spec.items[?(@.t=="B"
.spec.items[?(@.t=="B")
.spec.items[?(@.t=="B" && @.n==2)].t
.spec.items[?(@.t=~/B/)].t
.spec.items[?(@.t=="\d")].t
.spec.items[?(@.t=="it\'s")].t
.spec.items[?(!@.rare)].t
.spec.items[?(@.t==)].t
.spec.items[?(@.n>1.2.3)].t
.spec.items[?(@.tags[?(@=="x")])].t
"#;

/// Each is shown in a column of every type. The ages are in whole years, so that the two calls agree.
fn values() -> Value {
    json!([
        null, true, 0, -7, 3.0, 2.75, -2.75, 1234567.5, 1e6, 0.0001, 0.00001, 1e-7, 1e20, 1e21, 1.5e300,
        9007199254740993_i64, i64::MAX, "", "12", "true", "null", "two\nlines", "\u{1b}[31mred", "日本語", [], {},
        [1, "a", null, 2.0, 1e-7, 1e20, 1e21], {"z": "<a&b>\u{2028}", "a": {"b": [true, "\n"]}},
        "0001-01-01T00:00:00Z", "0001-01-01T01:00:00+01:00", "0001-01-01T00:00:00.5Z", "0000-01-01T00:00:00Z",
        "1700-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2001-02-03T04:05:06.123456789012-07:30",
        "2001-02-03T04:05:06,5Z", "2001-02-03T4:05:06Z", "2001-02-03T04:05:06+24:00", "2001-02-03T04:05:06+25:00",
        "2001-02-03", "2001-02-03 04:05:06Z", "2001-02-03t04:05:06z", "2001-02-03T04:05Z", "2001-02-03T04:05:06",
        "2001-02-03T04:05:06+0100", "2001-02-03T23:59:60Z", "2001-02-30T00:00:00Z", "2001-02-03T04:05:06Z[UTC]",
        "2999-01-01T00:00:00Z", "9999-12-31T23:59:59Z",
    ])
}

fn column(name: &str, r#type: &str, path: &str) -> Value {
    json!({"name": name, "type": r#type, "jsonPath": path})
}

/// Makes a kind with these columns. It gives the CRD's name, then the CRD and an object to create.
fn define(plane: &Plane, kind: &str, columns: &[Value]) -> (String, Value) {
    let mut definition = crd(kind, "example.com");
    definition["spec"]["versions"][0]["additionalPrinterColumns"] = json!(columns);
    plane.api.must("POST", CRDS, &definition);
    let mut object = json!({"apiVersion": "example.com/v1", "kind": kind, "spec": spec()});
    object["metadata"] = json!({"name": "odd", "namespace": "default"});
    object["spec"]["values"] = values();
    (definition["metadata"]["name"].as_str().unwrap().to_owned(), json!([definition, object]))
}

fn cells(table: &str) -> BTreeMap<String, String> {
    let table = Table::parse(table);
    table.header.into_iter().zip(table.rows[0].clone()).collect()
}

#[test]
fn preview_prints_what_kubectl_prints_whatever_the_columns() {
    let plane = Plane::start(BINARY);
    let mut odd = vec![column("straße é", "string", ".spec.text")];
    for path in PATHS.trim().lines() {
        odd.push(column(&format!("c{}", odd.len()), "string", path));
    }
    let is_oldest = plane.minor_version() < 31;
    for at in 0..values().as_array().unwrap().len() {
        // Kubernetes 1.30 takes an offset of more than a day for a time. `preview` follows today's servers.
        if is_oldest && values()[at] == "2001-02-03T04:05:06+25:00" {
            continue;
        }
        for r#type in ["string", "integer", "number", "boolean", "date"] {
            // What a float beyond the integers becomes depends on the server's processor.
            let too_large = values()[at].as_f64().is_some_and(|number| number > 1e19);
            if r#type != "integer" || !too_large || cfg!(target_arch = "x86_64") {
                odd.push(column(&format!("c{}", odd.len()), r#type, &format!(".spec.values[{at}]")));
            }
        }
    }
    let mut kinds = vec![define(&plane, "Odd", &odd)];
    for (n, path) in BROKEN_PATHS.trim().lines().enumerate() {
        let mut broken = column("Broken", "string", path);
        broken["priority"] = json!(n % 2);
        let columns = [column("Before", "string", ".spec.text"), broken, column("After", "string", ".spec.text")];
        kinds.push(define(&plane, &format!("Broken{n}"), &columns));
    }
    plane.await_crds();

    for (name, documents) in &kinds {
        plane.api.create(&documents[1]);
        let expected = plane.kubectl(&format!("get {name}"));
        let file = plane.write("dump.yaml", &format!("{}\n---\n{}", documents[0], documents[1]));
        // A policy that leaves the owner's columns as they are.
        let mut policy = json!({"apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy"});
        policy["metadata"] = json!({"name": name});
        policy["spec"] = json!({"descriptions": {"spec": "Odd values."}});
        let policy = plane.write("policy.yaml", &policy.to_string());
        for source in [String::new(), format!(" -f {file}")] {
            let printed = plane.statline(&format!("preview {name} --policy {policy}{source}")).unwrap();
            let (ours, theirs) = (cells(&printed), cells(&expected));
            let mut differences = Vec::new();
            for column in documents[0]["spec"]["versions"][0]["additionalPrinterColumns"].as_array().unwrap() {
                let heading = column["name"].as_str().unwrap().to_uppercase();
                let (ours, theirs) = (ours.get(&heading), theirs.get(&heading));
                if ours != theirs {
                    differences.push(format!("{column}: kubectl has {theirs:?} and preview{source} {ours:?}"));
                }
            }
            assert!(differences.is_empty(), "{}", differences.join("\n"));
            assert_eq!(printed, expected);
        }
        let columns = if name.starts_with("broken") { 1 } else { odd.len() };
        assert_eq!(Table::parse(&expected).header.len(), 1 + columns, "{}", documents[0]["spec"]["versions"][0]);
    }
}
