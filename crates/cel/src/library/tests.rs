use fixtures::yaml;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{
    Bindings, Budget,
    error::EvalError,
    tests::{compile, evaluate, object},
};

const NOW: &str = "2026-01-10T12:00:00Z";

/// The result, and when it next changes.
fn at(now: Timestamp, source: &str) -> (Value, Option<Timestamp>) {
    let bindings = Bindings::new(now);
    let result = compile(source).unwrap().evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION));
    (result.unwrap_or_else(|error| panic!("{source}: {error}")), bindings.next_change())
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn a_time_function_says_when_its_text_next_changes() {
    for (source, expected, change) in [
        ("timeLeft('2026-02-09T00:00:00Z')", json!("29d"), Some("2026-01-11T00:00:00.000000001Z")),
        ("timeLeft('2026-01-12T12:00:00Z')", json!("2d"), Some("2026-01-10T12:00:00.000000001Z")),
        ("timeLeft('2026-01-12T11:30:00Z')", json!("47h"), Some("2026-01-10T12:30:00.000000001Z")),
        ("timeLeft(timestamp('2026-01-10T14:12:30+02:00'))", json!("12m"), Some("2026-01-10T12:00:30.000000001Z")),
        ("timeLeft('2026-01-10T12:00:59Z')", json!("<1m"), Some("2026-01-10T12:00:59Z")),
        ("timeLeft('2026-01-10T12:00:00Z')", json!("expired"), None),
        ("timeLeft('9999-12-31T23:59:59Z')", json!("2912433d"), Some("2026-01-10T23:59:59.000000001Z")),
        ("timeSince('2026-01-10T11:00:00Z')", json!("1h"), Some("2026-01-10T13:00:00Z")),
        ("timeSince('2026-01-11T00:00:00Z')", json!("<1m"), Some("2026-01-11T00:01:00Z")),
        ("isPast('2026-01-10T12:00:00Z')", json!(true), None),
        ("isPast('9999-12-31T23:59:59Z')", json!(false), None),
        (
            "isPast('2027-01-01T00:00:00Z') || isPast('2026-06-01T00:00:00Z')",
            json!(false),
            Some("2026-06-01T00:00:00Z"),
        ),
        ("true ? 'done' : timeSince('2026-01-01T00:00:00Z')", json!("done"), None),
        ("runAfter('*/15 * * * *', '2025-03-01T10:15:00Z')", json!("2025-03-01T10:30:00Z"), None),
        ("runAfter('@daily', timestamp('2025-03-01T10:15:00Z'), 'Europe/Oslo')", json!("2025-03-01T23:00:00Z"), None),
        ("nextRun('@daily')", json!("2026-01-11T00:00:00Z"), Some("2026-01-11T00:00:00Z")),
        ("timeLeft(nextRun('30 14 * * *'))", json!("2h"), Some("2026-01-10T12:30:00.000000001Z")),
    ] {
        assert_eq!(at(time(NOW), source), (expected, change.map(time)), "{source}");
    }
}

#[test]
fn a_schedule_means_what_it_does_to_a_cron_job() {
    for (now, arguments, expected) in [
        (NOW, "'0 12 * * *'", "2026-01-11T12:00:00Z"),
        (NOW, "'5/20 * ? * ?'", "2026-01-10T12:05:00Z"),
        (NOW, "'*/90 * * * *'", "2026-01-10T13:00:00Z"),
        (NOW, "'0 9 * jul Mon-WED'", "2026-07-01T09:00:00Z"),
        (NOW, "'0 0 * * 1/2'", "2026-01-12T00:00:00Z"),
        (NOW, "'0 0 29 2 *'", "2028-02-29T00:00:00Z"),
        // Either day will do, unless one of them is open.
        (NOW, "'0 0 20 * 1'", "2026-01-12T00:00:00Z"),
        (NOW, "'0 0 */2 * 1'", "2026-01-11T00:00:00Z"),
        (NOW, "'0 0 */1 * 1'", "2026-01-12T00:00:00Z"),
        (NOW, "'@weekly', 'Asia/Kolkata'", "2026-01-10T18:30:00Z"),
        (NOW, "'CRON_TZ=America/New_York 0 9 * * *', 'Asia/Tokyo'", "2026-01-10T14:00:00Z"),
        (NOW, "'0 9 1 7 *', 'Europe/Oslo'", "2026-07-01T07:00:00Z"),
        // The clocks skip 02:30 in spring, and show it twice in autumn.
        ("2026-03-28T12:00:00Z", "'30 2 * * *', 'Europe/Oslo'", "2026-03-30T00:30:00Z"),
        ("2026-10-25T00:30:00Z", "'30 2 * * *', 'Europe/Oslo'", "2026-10-25T01:30:00Z"),
    ] {
        assert_eq!(at(time(now), &format!("nextRun({arguments})")).0, expected, "{arguments}");
    }
}

/// Each line is an expression, `=>`, and its result as YAML.
fn assert_results(table: &str, object: &Value) {
    for line in table.trim().lines() {
        let (source, expected) = line.trim().split_once(" => ").unwrap();
        assert_eq!(evaluate(source, object.clone()), Ok(yaml(expected)), "{source}");
    }
}

#[test]
fn the_libraries_give_what_kubernetes_gives() {
    let table = r#"
        [quantity('1Gi') == quantity('1024Mi'), quantity('1e3') == quantity('1k'), quantity('1E') == quantity('1e18')] => [true, true, true]
        [quantity('500m').add(quantity('.25')).sub(1).asApproximateFloat(), quantity('0.1n').asApproximateFloat()] => [-0.25, 1.0e-9]
        [quantity('50k').asInteger(), sign(quantity('-1m')), quantity('1').compareTo(quantity('999m'))] => [50000, -1, 1]
        [quantity('1m').isInteger(), quantity('1G').isLessThan(quantity('1Gi')), quantity('9Ei').isGreaterThan(quantity('8Ei'))] => [false, true, false]
        ['1.5Gi', '+1', '1K', '1 Gi', '', '1.2.3', '1e', '1GiB'].filter(text, isQuantity(text)) => [1.5Gi, '+1']
        [semver('1.2.3').major(), semver('1.2.3').minor(), semver('v01.2', true).patch()] => [1, 2, 0]
        [semver('1.10.0').isGreaterThan(semver('1.9.0')), semver('1.0.0-rc.1').isLessThan(semver('1.0.0'))] => [true, true]
        [semver('1.0.0+a') == semver('1.0.0+b'), isSemver('v1.0.0'), isSemver('v1.0.0-0a', true), isSemver('1-rc', true)] => [true, false, true, false]
        [url('HTTPS://me:pw@Example.com:443')].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort(), u.getEscapedPath()]) => [[https, 'Example.com:443', Example.com, '443', '']]
        [url('https://[::1]:80/').getHostname(), url('/a b/../é#c').getEscapedPath(), url('oci://r/a%2Fb').getEscapedPath()] => ['::1', /a%20b/../%C3%A9, /a%2Fb]
        url('/?a=1&a=2+3&b&c=%zz').getQuery() => {a: ['1', '2 3'], b: ['']}
        ['/a', 'mailto:a@b', 'a/b', '', 'git@host:a.git', 'http://a:b', 'http://a b', '/%z'].filter(text, isURL(text)) => [/a, 'mailto:a@b']
        [sets.contains([1, 2], [2.0]), sets.equivalent([1, 2], [2, 1, 1]), sets.intersects([1], [2]), sets.contains([], [1])] => [true, true, false, false]
        ['a1 b22'.find('[0-9]+'), 'a'.find('b')] + 'a1 b22 c3'.findAll('\\d+', 2) + 'ab'.findAll('x*') => ['1', '', '1', '22', '', '', '']
        [[1, 2, 1].indexOf(1), [1, 2, 1].lastIndexOf(1), ['a'].indexOf('b'), 'éab'.indexOf('b')] => [0, 2, -1, 2]
        [[1, 1, 2].isSorted(), ['b', 'a'].isSorted(), ['a'].isSorted()] => [true, false, true]
        [[5, 6].all(i, v, v == i + 5), {'a': 1}.exists(k, v, k == 'a' && v == 2), [5, 5].existsOne(i, v, i == 1)] => [true, false, true]
        [0, 1].exists(i, v, 1 / v == 1) => true
        [5, 6, 7].transformList(i, v, i > 0, [1].transformList(j, w, v + w + j)) => [[7], [8]]
        {'a': 1, 'b': 2}.transformMap(k, v, v > 1, v * 2) => {b: 4}
        {'a': 'x'}.transformMapEntry(k, v, {v: k}) => {x: a}
        ['É'.matches('(?i)é'), 'é'.matches('\\w'), 'éa'.matches('(?i)É\\b\\w'), 'é'.matches('^\\pL$'), '<'.matches('\\<'), '&'.matches('[a&&b]')] => [true, false, true, true, true, true]
        [duration('1µs'), duration('1μs'), duration('+1000ns')].all(d, d == duration('1us')) => true
        [[1, 2].first().value(), [1, 2].last().value(), [].first().orValue(0), [].last().orValue(0)] => [1, 2, 0, 0]
        optional.unwrap([optional.of(1), optional.none()]) + [optional.none(), optional.of(2)].unwrapOpt() => [1, 2]
        strings.quote('a\tb\a"é\\') == '"a\\tb\\a\\"é\\\\"' => true
        ['{{ a }}'.matches('^{{.*}}$'), 'a{,2}'.matches('^a{,2}$'), 'a{02}'.matches('^a{02}$'), 'aa'.matches('^a{1,2}$'), '{'.matches('{')] => [true, true, true, true, true]
        ['a.b'.matches(r'^\Qa.b\E$'), 'axb'.matches(r'^\Qa.b'), 'A'.matches(r'^\101$'), 'é'.matches(r'^\x{e9}$'), '_'.matches(r'\_')] => [true, false, true, true, true]
        [','.matches('[+--]'), '-'.matches('[a-c-e]'), 'd'.matches('[a-c-e]'), ']'.matches('[]a]'), 'a'.matches('[^[:digit:]]'), '['.matches('[[]')] => [true, true, false, true, true, true]
        ['α'.matches(r'\p{Greek}'), 'α'.matches(r'\p{^Greek}'), 'ab'.matches('(?P<x>a)(?<x1>b)'), 'A\nb'.matches('(?is:a.)(?)b'), 'a/b'.matches('^[^/]{1,253}/b$')] => [true, false, true, true, true]
        ['-'.matches('[\\w-.]'), 'A'.matches('[\\s-z]')] => [true, false]
        [optional.of(1).orValue(1 / 0), optional.none().orValue(1 + 1), optional.of(3).or(optional.of(1 / 0))] => [1, 2, 3]
        [timestamp('0001-01-01T00:00:00Z'), timestamp(0), ''].map(t, optional.ofNonZeroValue(t).hasValue()) => [false, true, false]
        duration('4.35s') == duration('4350ms') => true
        [timestamp('2026-01-01T01:30:00+02:00')].map(t, [t.getHours(), t.getDate(), t.getFullYear(), t.getHours('+02:00')]) => [[23, 31, 2025, 1]]
    "#;
    assert_results(table, &object());
}

#[test]
fn sizes_and_shares_are_rounded_down() {
    let table = "
        [0, 1023, 1024, 1610612736, 1048575, -2048].map(n, humanBytes(n)) => ['0', '1023', 1Ki, 1.5Gi, 1023.9Ki, -2Ki]
        [humanBytes(quantity('1536Mi')), humanBytes('1G'), humanBytes(2048.0)] => [1.5Gi, 953.6Mi, 2Ki]
        [percent(1, 4), percent(999, 1000), percent(0.29, 1), percent(3, 2), percent(-1, 3)] => [25%, 99%, 29%, 150%, -34%]
        [percent(quantity('500m'), 2), percent(['1Gi', '1Gi'].map(q, quantity(q)).sum(), '8Gi')] => [25%, 25%]
    ";
    assert_results(table, &object());
}

fn untyped() -> Value {
    yaml(
        "
        {three: 3, two: 2, half: 0.5, numbers: [3, 0.5], timeout: 90m, days: 1d, day: '2026-01-01', max-size: 5,
         a.b/c: 6, x__y: 7, as__dash__is: 8, namespace: ns, early: '2026-01-01T01:00:00+02:00', late: '2026-01-01T00:00:00Z'}
        ",
    )
}

#[test]
fn a_value_takes_the_type_that_its_schema_would_give_it() {
    let table = "
        [self.three * 100.0, self.three / 2.0, self.three * self.half, -self.three + 0.5] => [300.0, 1.5, 1.5, -2.5]
        [self.three / self.two * 100.0, self.?three.orValue(0.0) / self.two, math.ceil(self.three / self.two)] => [150.0, 1.5, 2.0]
        [self.three / self.two, self.three / 2, self.three * 2, int(self.half * 4.0) / 2] => [1, 1, 6, 1]
        [self.numbers.sum(), self.numbers.sort(), '%.1f'.format([self.three])] => [3.5, [0.5, 3], '3.0']
        [self.late == timestamp('2026-01-01T02:00:00+02:00'), self.day == timestamp(self.late), timestamp(self.late) in [self.late]] => [true, true, true]
        [self.early < self.late, self.early < timestamp(self.late), self.late == '2026-01-01T00:00:00+00:00'] => [true, true, false]
        [self.late - self.early, self.late + duration('1h'), self.early.getHours()] => [3600s, '2026-01-01T01:00:00Z', 23]
        [[self.late, self.early].min(), [self.late, self.early].sort()[0], [self].sortBy(s, s.late)[0].early].all(t, t == self.early) => true
        [self.timeout == duration('1h30m'), self.timeout > duration('1h'), self.namespace == duration('1h')] => [true, true, false]
        [self.?max__dash__size.orValue(0), self.a__dot__b__slash__c, self.x__underscores__y, self.x__y, self.as__dash__is] => [5, 6, 7, 7, 8]
        [has(self.max__dash__size), has(self.min__dash__size), self.__namespace__] => [true, false, ns]
    ";
    assert_results(table, &untyped());
}

#[test]
fn what_cannot_be_right_says_what_to_write() {
    for (source, expected) in [
        ("self.half / 2", "write both as doubles"),
        ("self.three / self.two * self.half", "write both as doubles"),
        ("self.days == duration('24h')", "write it as in 1h30m"),
        ("self.namespace == b'ns'", "base64"),
        ("self.timeout == quantity('90m')", "as in quantity(x)"),
        ("self.timeout.isLessThan(quantity('1'))", "write quantity(x)"),
        ("quantity('1')", "humanBytes"),
        ("quantity('1e99')", "not a quantity"),
        ("quantity('1m').asInteger()", "use asApproximateFloat"),
        ("semver('v1.2.3').major()", "semver(text, true)"),
        ("percent(1, 0)", "percent of zero"),
        ("timeLeft(self.?late)", "add .orValue("),
        ("timeLeft(self.namespace)", "RFC 3339"),
        ("[3].indexOf(self.?three)", "add .orValue("),
        ("[1, 1].transformMapEntry(i, v, {v: i})", "twice"),
        ("nextRun('0 0 * * * *')", "five cron fields"),
        ("nextRun('0 0 L * *')", "five cron fields"),
        ("nextRun('0 0 * * 7')", "Sunday as 0"),
        ("nextRun('0 0 30 2 *')", "no run"),
        ("nextRun('@every 1h')", "from the last run"),
        ("nextRun('@daily', 'Mars/Olympus')", "unknown time zone"),
    ] {
        let error = evaluate(source, untyped()).unwrap_err().to_string();
        assert!(error.contains(expected), "{source}: {error}");
    }
}

#[test]
fn no_function_escapes_the_budget() {
    let large = json!({"list": Vec::from_iter(0..2000), "text": "a".repeat(65_536)});
    for source in [
        "sets.equivalent(self.list, self.list)",
        "self.text.findAll('a*b|a')",
        "self.list.map(a, self.list.lastIndexOf(a))",
        "self.list.all(i, a, self.list.all(j, b, true))",
        "self.list.map(a, nextRun('@daily'))",
        "[url('/' + self.text)].map(u, self.list.map(a, u))",
        "[semver('1.0.0-' + self.text)].map(v, self.list.map(a, v == v))",
    ] {
        assert_eq!(evaluate(source, large.clone()), Err(EvalError::TooCostly), "{source}");
    }
}

proptest! {
    #![proptest_config(fixtures::seeded(300))]

    #[test]
    fn a_result_holds_until_its_next_change_and_no_longer(
        function in proptest::sample::select(&["timeLeft", "timeSince", "isPast"]),
        seconds in prop_oneof![-4000..4000_i64, -400_000..400_000_i64],
    ) {
        let source = format!("{function}('{}')", time(NOW) + SignedDuration::from_secs(seconds));
        let (result, change) = at(time(NOW), &source);
        let last = change.map_or(Timestamp::MAX, |change| change - SignedDuration::from_nanos(1));
        prop_assert!(last >= time(NOW));
        prop_assert_eq!(&at(last, &source).0, &result);
        if let Some(change) = change {
            prop_assert_ne!(at(change, &source).0, result);
        }
    }
}
