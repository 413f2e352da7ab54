//! What the words in a condition's type, a reason or a phase suggest.

use std::{collections::HashMap, sync::LazyLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    /// Good, but only one step of the way: `Scheduled`.
    Step,
    Busy,
    /// Something good that is not so, with no word of why: `NotReady`.
    Unmet,
    /// Neither well nor plainly broken: `PartiallyApplied`.
    Doubtful,
    /// A failure, unless it is being made: `SecretNotFound`.
    Missing,
    Bad,
    Paused,
}

// An entry that ends in a dash is a stem.
const BAD: &str = "abort- backoff bad blocked broken canceled cancelled cannot conflict- corrupt- crash- critical dead \
    degraded denied disconnected err error- evicted exceeded exception exhausted expired fail failed failing fails \
    failure failures fallback fatal fault- forbidden incompatible insufficient invalid killed lost malformed \
    misconfigur- mismatch- offline orphan- pressure red refused reject- revoked stalled stuck timedout timeout unable \
    unauthori- unhealthy unreachable unrecoverable unschedulable unsuccessful unsupported violat-";
const MISSING: &str = "absent missing notfound";
const DOUBTFUL: &str = "drifted partial partially stale warn warning warnings";
const PAUSED: &str = "halted hibernat- paused stopped suspended";
const BUSY: &str = "init inprogress pending progress queued requested retry submitted wait- yellow";
const UNMET: &str = "incomplete notready outdated unavailable unbound uninitialized unready unresolved unsynced";
const GOOD: &str = "accepted active admitted allowed applied approved attached available bound complete- configured \
    connected created deployed done enabled established exists finished generated green healthy initialized installed \
    issued ok online operational passed programmed provisioned published ready reconciled running serving stable succe- \
    synced synchronized valid validated verified";
const STEP: &str = "launched registered reserved resolved scheduled";
/// Words in -ing that are not work under way.
const NOT_BUSY: &str = "binding existing logging mapping matching monitoring networking nothing routing setting string";

const NEGATIONS: [&str; 5] = ["never", "no", "non", "not", "without"];
/// Not to be one of these is a fault, where not to be ready is only a wait.
const REQUIRED: [&str; 7] = ["allowed", "authorized", "healthy", "permitted", "successful", "supported", "valid"];

struct Lexicon {
    words: HashMap<&'static str, Option<Tone>>,
    stems: Vec<(&'static str, Tone)>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    use Tone::*;
    let mut lexicon = Lexicon { words: NOT_BUSY.split(' ').map(|word| (word, None)).collect(), stems: Vec::new() };
    let lists = [BAD, MISSING, DOUBTFUL, PAUSED, BUSY, UNMET, GOOD, STEP];
    for (list, tone) in lists.into_iter().zip([Bad, Missing, Doubtful, Paused, Busy, Unmet, Good, Step]) {
        for entry in list.split(' ') {
            if let Some(stem) = entry.strip_suffix('-') {
                lexicon.stems.push((stem, tone));
            } else {
                lexicon.words.insert(entry, Some(tone));
            }
        }
    }
    lexicon
});

fn listed_tone(word: &str) -> Option<Tone> {
    let by_stem = || LEXICON.stems.iter().find(|(stem, _)| word.starts_with(stem)).map(|(_, tone)| *tone);
    LEXICON.words.get(word).copied().unwrap_or_else(by_stem)
}

fn is_gerund(word: &str) -> bool {
    word.len() > 5 && word.ends_with("ing") && !LEXICON.words.contains_key(word) && listed_tone(word).is_none()
}

/// The words of an identifier in any case style, or the start of a sentence.
#[derive(Debug, PartialEq)]
pub struct Name(Vec<String>);

impl Name {
    pub fn new(text: &str) -> Self {
        let mut spaced = String::new();
        let mut characters = text.chars().take(120).peekable();
        let mut previous = ' ';
        while let Some(c) = characters.next() {
            let ends_acronym = previous.is_uppercase() && characters.peek().is_some_and(|next| next.is_lowercase());
            if c.is_uppercase() && (previous.is_lowercase() || ends_acronym) {
                spaced.push(' ');
            }
            spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
            previous = c;
        }
        for (phrase, word) in [("back off", "backoff"), ("timed out", "timedout"), ("out of sync", "unsynced")] {
            if spaced.contains(phrase) {
                spaced = spaced.replace(phrase, word);
            }
        }
        Self(spaced.split_whitespace().map(str::to_owned).collect())
    }

    pub fn of(text: &serde_json::Value) -> Self {
        Self::new(text.as_str().unwrap_or_default())
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(self.0.as_slice(), [only] if only == word)
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn starts_with(&self, words: &[&str]) -> bool {
        self.0.first().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub fn ends_with(&self, words: &[&str]) -> bool {
        self.0.last().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub fn is_a_sentence(&self) -> bool {
        self.0.len() > 4
    }

    pub fn is_one_word(&self) -> bool {
        self.0.len() == 1
    }

    pub fn says_finished(&self) -> bool {
        self.is_one_word() && self.has(&["complete", "completed", "finished", "succeeded"])
    }

    /// The gravest of its words' tones. `ScalingComplete` is good all the same, because it ends well.
    pub fn tone(&self) -> Option<Tone> {
        use Tone::*;
        let tones = self.tones();
        let has = |tone: Tone| tones.contains(&Some(tone));
        if let Some(tone) = [Bad, Missing, Paused, Busy, Doubtful].into_iter().find(|&tone| has(tone)) {
            return Some(tone);
        }
        let ends_well = matches!(tones.last(), Some(Some(Good | Step | Unmet)));
        if !ends_well && !self.has(&NEGATIONS) && self.0.iter().any(|word| is_gerund(word)) {
            return Some(Busy);
        }
        [Unmet, Good, Step].into_iter().find(|&tone| has(tone))
    }

    /// A negation turns the next word that has a tone: `NoErrors` is not bad, and `NotReadyError` is.
    fn tones(&self) -> Vec<Option<Tone>> {
        use Tone::*;
        let mut tones = Vec::new();
        let (mut negation, mut is_far) = (None, false);
        for word in self.0.iter().map(String::as_str) {
            if NEGATIONS.contains(&word) {
                (negation, is_far) = (Some(word), false);
                continue;
            }
            let is_sought = matches!(word, "detected" | "exist" | "found" | "present");
            // `ErrorNotDetected` and `ConflictResolved` take back what they began with.
            let takes_back = matches!((negation, word), (None, "cleared" | "resolved") | (Some(_), "detected"));
            let tone = match (negation, listed_tone(word)) {
                _ if takes_back && tones == [Some(Bad)] => {
                    tones.clear();
                    None
                }
                (None, tone) => tone,
                (Some("not"), _) if is_sought => Some(Missing),
                (Some("not"), _) if REQUIRED.contains(&word) => Some(Bad),
                (Some(_), Some(Good | Step)) => Some(Unmet),
                // As in "could not connect: timeout".
                (Some("not"), Some(Bad)) if is_far => Some(Bad),
                (Some(_), Some(_)) => None,
                (Some(_), None) => {
                    tones.push(None);
                    is_far = true;
                    continue;
                }
            };
            negation = None;
            tones.push(tone);
        }
        tones
    }
}
