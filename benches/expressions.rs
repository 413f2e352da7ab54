//! Costly expressions on a 1 MB object, each as a whole run of `statline eval` under a memory cap.

use std::{process::Command, time::Instant};

use serde_json::{Value, json};

const LIMIT_MS: u128 = 100;
const CAP_KIB: u32 = 128 * 1024;

fn main() {
    let items: Value = (0..4000).map(|n| json!({ "name": format!("item-{n}"), "ready": n % 2 == 0 })).collect();
    let map: Value = (0..10_000).map(|n| (format!("key-{n}"), n)).collect();
    let conditions: Value = (0..100)
        .map(|n| json!({ "type": format!("Step{n}Ready"), "status": "False", "message": "so ".repeat(50) }))
        .collect();
    let part: Value = (0..64).map(|n| (format!("part{n}State"), "NotYetSeen")).collect();
    let object = json!({
        "text": "a".repeat(500_000), "list": Vec::from_iter(0..20_000), "items": items, "map": map,
        "parts": { "status": { "ready": true, "parts": vec![part; 32] } },
        // Short enough that a loop over it is allowed to start, whatever its body.
        "few": Vec::from_iter(0..3000),
        "times": vec!["2026-01-01T00:00:00.5+02:00"; 500],
        "small": { "status": { "conditions": conditions } },
    });
    let object = object.to_string();
    println!("The object has {} bytes.", object.len());

    let mut slowest = 0;
    for expression in expressions() {
        let mut runs = [(); 3].map(|()| run(&expression, &object));
        runs.sort();
        let (milliseconds, outcome) = &runs[1];
        println!("{milliseconds:4} ms  {expression:64.64}  {outcome:.70}");
        slowest = slowest.max(*milliseconds);
    }
    assert!(slowest <= LIMIT_MS, "the slowest took {slowest} ms");
}

fn expressions() -> Vec<String> {
    let nested = |open: &str, close: &str, depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    let built = [
        nested("(", ")", 30),
        nested("(", ")", 1000),
        nested("[", "]", 30),
        nested("{1:", "}", 30),
        nested("true?1:(", ")", 15),
        nested("[1,2,3].map(a,", ")", 14),
        nested("(", "", 1000),
        nested("!-", "", 1000),
        format!("[{}1]", "1+1*1<2?1:2,".repeat(165)),
        "1+".repeat(50_000) + "1",
        format!("self.list.map(a, duration('{}')).size()", "1s".repeat(32)),
        format!("[self.text]{}", ".map(a,a+a+a+a)".repeat(12)),
    ];
    let written = [
        "size(self.text)",
        "self",
        "shortStatus(self)",
        "ratio(self.items.filter(i, i.ready).size(), size(self.items))",
        "self.list.map(a, self.list.map(b, self.list.map(c, a + b + c)))",
        "self.list.all(a, self.list.all(b, a != -b - 1))",
        "self.list.map(a, self)",
        "self.list.map(a, self.items)",
        "self.list.map(a, self.map).size()",
        "self.list.map(a, {'a': {'b': [a]}}).size()",
        "self.list.map(a, a in self.list)",
        "self.map.map(k, self.map.map(j, j))",
        "self.list.map(a, self.text + self.text)",
        "self.list.map(a, size(self.text))",
        "self.list.map(a, self.text.upperAscii().size())",
        "self.list.map(a, self.text.reverse().size())",
        "self.list.map(a, self.text.charAt(490000))",
        "self.list.map(a, self.text.substring(490000))",
        "self.list.map(a, '%s'.format([self.list]).size())",
        "self.list.map(a, self.list.sort().size())",
        "self.list.map(a, shortStatus(self.small))",
        "self.few.map(a, shortStatus(self.parts))",
        "self.few.map(a, shortStatus({'status': {'phase': 'Running'}})).size()",
        "self.list.map(a, condition(self.small, 'x'))",
        "self.list.map(a, timestamp('2026-01-01T00:00:00Z').getHours('+01:00'))",
        "self.items.sortBy(i, i.name).size()",
        "self.list.distinct()",
        "self.text.replace('', self.text)",
        "self.list.map(a, self.text.replace('a', 'b').size())",
        "self.text.split('').size()",
        "self.list.map(a, 'x').join(self.text)",
        "self.text.indexOf(self.text.substring(300000) + 'b')",
        "self.list.map(a, self.text.lastIndexOf('ab'))",
        "self.text.matches('(a{1,20}){1,10}b')",
        "self.list.map(a, self.text.substring(430000).matches('(a|b)*c'))",
        r"self.few.map(a, self.text.substring(490000).matches('(?i)(é|\\pL)*c'))",
        "self.text.substring(490000).findAll('a*b|a')",
        "self.few.map(a, self.text.substring(490000).find('a*b'))",
        "self.few.map(a, timeLeft('2036-01-01T00:00:00Z') + timeSince('2016-01-01T00:00:00Z')).size()",
        "self.few.all(a, isPast('2016-01-01T00:00:00Z'))",
        "self.few.map(a, nextRun('59 23 29 2 *', 'Europe/Oslo'))",
        "self.few.map(a, nextRun('1-59/2 1-23 1-31 JAN-DEC MON-SAT', 'America/New_York'))",
        "self.few.all(a, nextRun('0 0 31 2,4,6,9,11 *') == null)",
        "self.few.map(a, quantity('1.5Gi').add(a).sub(quantity('1e3')).asApproximateFloat()).size()",
        "self.few.map(a, quantity(a)).all(q, q.isInteger() && q.asInteger() >= q.sign() && !q.isLessThan(q))",
        "self.few.map(a, isQuantity(self.text))",
        "self.few.map(a, humanBytes(a) + percent(0.5, 1e18)).size()",
        "self.few.map(a, semver('v1.2', true)).map(v, v.major() + v.minor() + v.patch() + v.compareTo(v)).size()",
        "[semver('1.0.0-' + self.text)].map(v, self.list.map(a, v.isGreaterThan(v)))",
        "self.few.map(a, isSemver('1.0.0-' + self.text))",
        "self.few.map(a, isURL('https://' + self.text))",
        "[url('https://a:1/')].map(u, self.few.map(a, u.getScheme() + u.getHost() + u.getHostname() + u.getPort()))",
        "self.few.map(a, url('/' + self.text.substring(490000).replace('a', ' ')).getEscapedPath())",
        "self.few.map(a, url('/?' + self.text.substring(490000).replace('a', 'a&')).getQuery())",
        "sets.equivalent(self.list, self.list)",
        "self.few.map(a, sets.contains(self.list, [a]) && sets.intersects([a], self.list))",
        "self.few.map(a, self.list.indexOf(-1) + self.list.lastIndexOf(-1))",
        "self.few.map(a, self.list.isSorted())",
        "self.few.map(a, self.times.sort().size())",
        "self.few.map(a, timestamp(a) in self.times)",
        "self.few.all(i, a, self.list.exists(j, b, j < i))",
        "self.few.transformList(i, a, self.list.existsOne(j, b, j < i))",
        "self.map.transformMap(k, v, v).transformMapEntry(k, v, {v: k}).size()",
        "self.few.map(a, self.?a__dash__b)",
    ];
    built.into_iter().chain(written.map(str::to_owned)).collect()
}

/// The milliseconds that the process took, and its result or its error.
fn run(expression: &str, object: &str) -> (u128, String) {
    let script = format!("ulimit -d {CAP_KIB}; \"$0\" eval -f - -- \"$1\" 2>&1; [ $? -le 1 ]");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_statline"), expression]).env("RUST_BACKTRACE", "0");
    let started = Instant::now();
    let printed = harness::output(&mut command, object).unwrap_or_else(|_| panic!("{expression:.80} crashed"));
    (started.elapsed().as_millis(), printed.lines().next().unwrap_or_default().replace("standard input, ", ""))
}
