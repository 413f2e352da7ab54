//! What the words in a condition's type, a reason or a phase suggest.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Busy,
    Bad,
    Paused,
}

// An entry that ends in a dash is a stem.
const BAD: &str = "abort- backoff broken cannot crash- critical degraded denied err error- exceeded expired fail- \
    fatal fault- forbidden invalid lost misconfigur- offline red refused reject- stalled timeout timedout unable \
    unauthori- unhealthy unreachable unrecoverable unschedulable unsupported violat-";
const PAUSED: &str = "halted hibernat- paused stopped suspended";
const BUSY: &str = "init pending progress inprogress queued requested submitted unavailable unready wait- yellow";
const GOOD: &str = "accepted active admitted allowed applied approved attached available bound complete- configured \
    connected created deployed done enabled established exists finished generated green healthy initialized installed issued \
    ok online operational programmed provisioned ready reconciled running serving stable succe- synced synchronized \
    valid validated";
/// Words in -ing that are not work under way.
const NOT_BUSY: &str = "binding existing logging matching missing monitoring networking nothing running serving \
    setting string warning";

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
        Self(spaced.split_whitespace().map(str::to_owned).collect())
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(self.0.as_slice(), [only] if only.eq_ignore_ascii_case(word))
    }

    pub fn is_a_sentence(&self) -> bool {
        self.0.len() > 4
    }

    pub fn names_a_state(&self) -> bool {
        // A desired or an earlier state says nothing about the present one.
        self.0.last().is_some_and(|last| lists("health phase result state status", last))
            && !self.has("desired prev previous target")
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| lists(list, word))
    }

    pub fn tone(&self) -> Option<Tone> {
        let negated = self.has("no not");
        let is_gerund = |word: &String| word.len() > 5 && word.ends_with("ing") && !lists(NOT_BUSY, word);
        let ends_well = self.0.last().is_some_and(|last| lists(GOOD, last));
        if self.has(BAD) {
            (!self.0.first().is_some_and(|first| lists("no not", first))).then_some(Tone::Bad)
        } else if negated && self.has("found exist") {
            Some(Tone::Bad)
        } else if self.has(PAUSED) {
            (!negated).then_some(Tone::Paused)
        } else if ends_well && !self.has(BUSY) {
            Some(if negated { Tone::Busy } else { Tone::Good })
        } else if self.has(BUSY) || self.0.iter().any(is_gerund) {
            (!negated || self.has(GOOD)).then_some(Tone::Busy)
        } else {
            (self.has(GOOD) && !negated).then_some(Tone::Good)
        }
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.strip_suffix('-').map_or(entry == word, |stem| word.starts_with(stem)))
}
