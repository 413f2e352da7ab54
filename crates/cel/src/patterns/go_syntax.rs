//! Rewrites a regular expression from Go's syntax to the `regex` crate's, and measures it.

/// Go's limit for the count in `x{n}`.
const MOST_REPEATS: usize = 1000;

pub struct Translation {
    pub pattern: String,
    /// About how many states its automaton has, with repeats written out. A search takes that long for each byte.
    pub states: usize,
    /// It has a class such as `\pL`, in which a character takes longer to look up.
    pub has_unicode_class: bool,
}

struct Translator<'a> {
    rest: &'a str,
    translation: Translation,
    /// The number of states before each group that is open.
    groups: Vec<usize>,
    /// The number of states before the last thing that can be repeated.
    before_operand: usize,
}

/// What an escape stands for.
enum Escape {
    Character(char),
    Class(String),
    /// Such as `\b`.
    Assertion(String),
}

/// What this does not understand it passes on, for the crate to refuse.
pub fn translate(pattern: &str) -> Result<Translation, String> {
    let translation = Translation { pattern: String::new(), states: 0, has_unicode_class: false };
    let mut translator = Translator { rest: pattern, translation, groups: Vec::new(), before_operand: 0 };
    while let Some(character) = translator.next() {
        translator.step(character)?;
    }
    Ok(translator.translation)
}

/// Spelt so that it has no special meaning, inside a class or outside.
fn literal(character: char) -> String {
    format!(r"\x{{{:X}}}", u32::from(character))
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    /// Takes the text up to `end`, and `end` too.
    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn push(&mut self, text: &str, states: usize) {
        self.translation.pattern.push_str(text);
        self.translation.states = self.translation.states.saturating_add(states);
    }

    fn push_operand(&mut self, text: &str) {
        self.before_operand = self.translation.states;
        self.push(text, 1);
    }

    fn step(&mut self, character: char) -> Result<(), String> {
        match character {
            '\\' if self.skip("Q") => {
                let quoted = self.take_until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
                for character in quoted.chars() {
                    self.push_operand(&literal(character));
                }
            }
            '\\' => match self.escape()? {
                Escape::Character(character) => self.push_operand(&literal(character)),
                Escape::Class(text) | Escape::Assertion(text) => self.push_operand(&text),
            },
            '[' => {
                let class = self.class()?;
                self.push_operand(&class);
            }
            '(' => self.open_group()?,
            ')' => {
                self.before_operand = self.groups.pop().unwrap_or_default();
                self.push(")", 0);
            }
            '{' => self.brace()?,
            '*' | '+' | '?' | '|' => self.push(&character.to_string(), 1),
            _ => self.push_operand(&character.to_string()),
        }
        Ok(())
    }

    /// No function gives the text of a group, so none captures.
    fn open_group(&mut self) -> Result<(), String> {
        if self.skip("?P<") || self.skip("?<") {
            let name = self.take_until(">").unwrap_or_default();
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                return Err("a group's name is not valid; there is no look-behind".to_owned());
            }
            self.push("(?:", 0);
        } else if self.skip("?") {
            let end = self.rest.find([':', ')']).ok_or("a group is not closed")?;
            let (flags, rest) = self.rest.split_at(end + 1);
            self.rest = rest;
            if flags != ")" {
                self.push(&format!("(?{flags}"), 0);
            }
            if flags.ends_with(')') {
                return Ok(());
            }
        } else {
            self.push("(?:", 0);
        }
        self.groups.push(self.translation.states);
        Ok(())
    }

    /// To Go, a brace that begins no `{n}`, `{n,}` or `{n,m}` is a plain character.
    fn brace(&mut self) -> Result<(), String> {
        let counts = self.rest.split_once('}').map(|(counts, _)| counts).unwrap_or_default();
        let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
        let is_count = |text: &str| {
            !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit()) && (text == "0" || !text.starts_with('0'))
        };
        if !is_count(least) || !(most.is_empty() || is_count(most)) {
            self.push_operand(&literal('{'));
            return Ok(());
        }
        let times = if most.is_empty() { least } else { most }.parse().unwrap_or(usize::MAX);
        if times > MOST_REPEATS {
            return Err(format!("a repeat count is at most {MOST_REPEATS}"));
        }
        self.take_until("}");
        let operand = self.translation.states - self.before_operand;
        let choices = times.saturating_sub(least.parse().unwrap_or(times));
        self.push(&format!("{{{counts}}}"), operand.saturating_mul(times.saturating_sub(1)).saturating_add(choices));
        Ok(())
    }

    /// To Go a class holds no other class and no operator, and a dash is plain wherever it makes no range.
    fn class(&mut self) -> Result<String, String> {
        let mut class = if self.skip("^") { "[^" } else { "[" }.to_owned();
        let empty = class.len();
        // A bracket that comes first does not close it.
        while class.len() == empty || !self.skip("]") {
            match self.class_member()? {
                Escape::Class(text) => class.push_str(&text),
                Escape::Assertion(text) => return Err(format!("{text} cannot be in a class")),
                Escape::Character(first) => {
                    class.push_str(&literal(first));
                    if !self.rest.starts_with("-]") && self.skip("-") {
                        let Escape::Character(last) = self.class_member()? else {
                            return Err("a range in a class must end in a character".to_owned());
                        };
                        class += &format!("-{}", literal(last));
                    }
                }
            }
        }
        Ok(class + "]")
    }

    fn class_member(&mut self) -> Result<Escape, String> {
        if self.rest.starts_with("[:")
            && let Some(name) = self.take_until(":]")
        {
            return Ok(Escape::Class(format!("{name}:]")));
        }
        match self.next().ok_or("a class is not closed")? {
            '\\' => self.escape(),
            character => Ok(Escape::Character(character)),
        }
    }

    /// To Go `\d`, `\s`, `\w` and `\b` know only ASCII, and any other punctuation stands for itself.
    fn escape(&mut self) -> Result<Escape, String> {
        let class = |text: &str| Escape::Class(text.to_owned());
        let escaped = self.next().ok_or("the pattern ends in a backslash")?;
        Ok(match escaped {
            'd' => class("[0-9]"),
            'D' => class("[^0-9]"),
            's' => class(r"[\t\n\f\r\x20]"),
            'S' => class(r"[^\t\n\f\r\x20]"),
            'w' => class("[0-9A-Za-z_]"),
            'W' => class("[^0-9A-Za-z_]"),
            'p' | 'P' => self.unicode_class(escaped == 'P')?,
            'A' | 'z' => Escape::Assertion(format!(r"\{escaped}")),
            'b' | 'B' => Escape::Assertion(format!(r"(?-u:\{escaped})")),
            'a' => Escape::Character('\x07'),
            'f' => Escape::Character('\x0c'),
            'n' => Escape::Character('\n'),
            'r' => Escape::Character('\r'),
            't' => Escape::Character('\t'),
            'v' => Escape::Character('\x0b'),
            'x' => self.hexadecimal(2)?,
            // Go has neither of these, and earlier releases took them.
            'u' => self.hexadecimal(4)?,
            'U' => self.hexadecimal(8)?,
            '0' => self.octal(escaped),
            '1'..='7' if self.rest.starts_with(|next: char| next.is_digit(8)) => self.octal(escaped),
            _ if escaped.is_alphanumeric() => return Err(format!(r"\{escaped} is not a known escape")),
            _ => Escape::Character(escaped),
        })
    }

    fn unicode_class(&mut self, is_negated: bool) -> Result<Escape, String> {
        let name = if self.skip("{") { self.take_until("}").map(str::to_owned) } else { self.next().map(String::from) };
        let name = name.ok_or(r"\p has no name")?;
        let letter = if is_negated == name.starts_with('^') { 'p' } else { 'P' };
        self.translation.has_unicode_class = true;
        Ok(Escape::Class(format!(r"\{letter}{{{}}}", name.trim_start_matches('^'))))
    }

    fn hexadecimal(&mut self, length: usize) -> Result<Escape, String> {
        let digits: String = if self.skip("{") {
            self.take_until("}").unwrap_or_default().to_owned()
        } else {
            (0..length).map(|_| self.next().unwrap_or(' ')).collect()
        };
        let character = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
        Ok(Escape::Character(character.ok_or("a hexadecimal escape is not valid")?))
    }

    /// Up to three digits.
    fn octal(&mut self, first: char) -> Escape {
        let mut code = first.to_digit(8).unwrap_or_default();
        for _ in 0..2 {
            let Some(digit) = self.rest.chars().next().and_then(|next| next.to_digit(8)) else { break };
            code = code * 8 + digit;
            self.next();
        }
        Escape::Character(char::from_u32(code).unwrap_or_default())
    }
}
