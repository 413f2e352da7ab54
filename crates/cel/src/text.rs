//! Text for a terminal: one line of an error, and a duration.

use std::sync::LazyLock;

use jiff::SignedDuration;
use regex::Regex;

static COLOUR_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("the pattern is valid"));

/// Makes `text` one line of at most `limit` characters that cannot steer a terminal.
pub fn one_line(text: &str, limit: usize) -> String {
    let plain = if text.contains('\x1b') { COLOUR_CODE.replace_all(text, "") } else { text.into() };
    let words = plain.split(|c: char| c.is_whitespace() || steers_terminal(c));
    let spaced = words.filter(|word| !word.is_empty()).flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let line: String = spaced.skip(1).take(limit + 1).collect();
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(3)).chain("...".chars()).collect()
}

/// Whether a terminal would obey a character, or hide it, and not show it. The joiners that some scripts and emoji
/// need are left alone.
pub fn steers_terminal(c: char) -> bool {
    let sets_direction =
        matches!(c, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}');
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let is_invisible = matches!(c, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}');
    c.is_control() || sets_direction || breaks_line || is_invisible
}

/// Writes a duration as kubectl writes ages: `90s`, `5m30s`, `2d12h`.
pub fn age(duration: SignedDuration) -> String {
    const MINUTE: i64 = 60;
    const HOUR: i64 = 60 * MINUTE;
    const DAY: i64 = 24 * HOUR;
    const YEAR: i64 = 365 * DAY;

    let seconds = duration.as_secs();
    let two = |large: i64, large_unit: char, small: i64, small_unit: char| match seconds % large / small {
        0 => format!("{}{large_unit}", seconds / large),
        rest => format!("{}{large_unit}{rest}{small_unit}", seconds / large),
    };
    match seconds {
        ..-1 => "<invalid>".to_owned(),
        -1 => "0s".to_owned(),
        s if s < 2 * MINUTE => format!("{s}s"),
        s if s < 10 * MINUTE => two(MINUTE, 'm', 1, 's'),
        s if s < 3 * HOUR => format!("{}m", s / MINUTE),
        s if s < 8 * HOUR => two(HOUR, 'h', MINUTE, 'm'),
        s if s < 2 * DAY => format!("{}h", s / HOUR),
        s if s < 8 * DAY => two(DAY, 'd', HOUR, 'h'),
        s if s < 2 * YEAR => format!("{}d", s / DAY),
        s if s < 8 * YEAR => two(YEAR, 'y', DAY, 'd'),
        s => format!("{}y", s / YEAR),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ages_read_as_in_kubectl() {
        let day = 86_400;
        for (seconds, expected) in [
            (-5, "<invalid>"),
            (-1, "0s"),
            (119, "119s"),
            (120, "2m"),
            (330, "5m30s"),
            (601, "10m"),
            (3 * 3600 + 60, "3h1m"),
            (47 * 3600, "47h"),
            (60 * 3600, "2d12h"),
            (8 * day + 3600, "8d"),
            (731 * day, "2y1d"),
            (3000 * day, "8y"),
        ] {
            assert_eq!(age(SignedDuration::from_secs(seconds)), expected);
        }
    }

    #[test]
    fn a_line_keeps_its_words_and_loses_its_escapes() {
        assert_eq!(one_line(" a\r\n\tb \x1b[31mrød\x1b[0m\u{202e}\0c ", 40), "a b rød c");
        assert_eq!(one_line("ééééé", 5), "ééééé");
        assert_eq!(one_line("éééééé", 5), "éé...");
    }

    proptest! {
        #![proptest_config(fixtures::seeded(256))]

        #[test]
        fn any_text_becomes_one_short_line(text in proptest::collection::vec(any::<char>(), 0..80)) {
            let line = one_line(&String::from_iter(text), 20);
            prop_assert!(line.chars().count() <= 20 && !line.contains(steers_terminal));
        }
    }
}
