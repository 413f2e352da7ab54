//! Reads a path as the API server does.

use serde_json::Value;

use super::{JsonPath, Slice, Step};

const OPERATOR: [char; 4] = ['!', '<', '>', '='];

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("expected {expected} at character {at}")]
pub struct Error {
    expected: &'static str,
    pub(super) at: usize,
}

/// Whatever the server parses.
pub fn any(source: &str) -> Result<JsonPath, Error> {
    Parser { source, rest: source, offset: 0, strict: false }.path()
}

/// Whatever the server parses and can find something with.
pub fn usable(source: &str) -> Result<JsonPath, Error> {
    let mut parser = Parser { source, rest: source, offset: 0, strict: true };
    if !source.starts_with('.') {
        return Err(parser.expected("a dot"));
    }
    let path = parser.path()?;
    if path.0.iter().any(|step| matches!(step, Step::Literal(_))) {
        return Err(parser.expected("a path, and found a value that ends"));
    }
    Ok(path)
}

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    /// How many characters of the whole path come before `source`.
    offset: usize,
    strict: bool,
}

impl<'a> Parser<'a> {
    fn position(&self) -> usize {
        self.offset + self.source[..self.source.len() - self.rest.len()].chars().count()
    }

    fn expected(&self, expected: &'static str) -> Error {
        Error { expected, at: self.position() + 1 }
    }

    /// For a mistake that the server notices only when it makes a cell.
    fn useless(&self, expected: &'static str) -> Result<(), Error> {
        if self.strict { Err(self.expected(expected)) } else { Ok(()) }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token);
        if found {
            self.take(token.len());
        }
        found
    }

    fn length_until(&self, ends: impl Fn(char) -> bool) -> usize {
        self.rest.find(ends).unwrap_or(self.rest.len())
    }

    /// A path within this one, which starts here.
    fn inner(&self, source: &str) -> Result<JsonPath, Error> {
        Parser { source, rest: source, offset: self.position(), strict: self.strict }.path()
    }

    fn path(&mut self) -> Result<JsonPath, Error> {
        let mut steps = Vec::new();
        while let Some(next) = self.rest.chars().next() {
            if matches!(next, ' ' | '@' | '$') {
                self.take(1);
            } else if self.eat("..") {
                if steps.last() == Some(&Step::Descend) {
                    return Err(self.expected("a field name"));
                }
                steps.push(Step::Descend);
                if self.rest.starts_with(starts_word) {
                    steps.push(self.field()?);
                }
            } else if self.eat(".") {
                steps.push(self.field()?);
            } else if self.eat("[?(") {
                steps.push(self.filter()?);
            } else if self.eat("[") {
                steps.extend(self.subscript()?);
            } else {
                steps.push(self.literal(next)?);
            }
        }
        Ok(JsonPath(steps))
    }

    fn field(&mut self) -> Result<Step, Error> {
        let mut name = String::new();
        let mut any_escaped = false;
        loop {
            let escaped = self.eat("\\");
            any_escaped |= escaped;
            match self.rest.chars().next() {
                Some(next) if escaped || !ends_word(next) => name.push_str(self.take(next.len_utf8())),
                None if escaped => return Err(self.expected("a character after the backslash")),
                _ => break,
            }
        }
        if name.is_empty() {
            self.useless("a field name")?;
        }
        Ok(if name == "*" && !any_escaped { Step::Every } else { Step::Field(name.replace('\\', "")) })
    }

    fn subscript(&mut self) -> Result<Vec<Step>, Error> {
        let inside = &self.rest[..self.length_until(|c| c == ']' || c == '\n')];
        if !self.rest[inside.len()..].starts_with(']') {
            self.take(inside.len());
            return Err(self.expected("]"));
        }
        let steps = if inside.contains(',') {
            let choices = inside.split(',').map(|choice| self.choice(choice.trim_matches(' ')));
            vec![Step::Union(choices.collect::<Result<_, _>>()?)]
        } else {
            self.choice(inside)?.0
        };
        self.take(inside.len() + 1);
        Ok(steps)
    }

    fn choice(&self, text: &str) -> Result<JsonPath, Error> {
        // ['a.b'] is read as .a.b, so a dot in a name needs its backslash here too.
        if let Some(name) = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''))
            && !name.contains('\'')
        {
            return self.inner(&format!(".{name}"));
        }
        let slice = slice(text).ok_or_else(|| self.expected("an index, *, 'name' or ?(filter)"))?;
        if slice.stride <= 0 {
            self.useless("a step above 0")?;
        }
        Ok(JsonPath(vec![Step::Slice(slice)]))
    }

    fn filter(&mut self) -> Result<Step, Error> {
        let Some(inside) = filter_text(self.rest) else {
            self.take(self.rest.len());
            return Err(self.expected(")]"));
        };
        let step = if let Some((left, operator, right)) = comparison(inside) {
            let left_path = self.inner(left)?;
            self.take(left.len());
            if !["==", "!=", "<", "<=", ">", ">="].contains(&operator) {
                self.useless("==, !=, <, <=, > or >=")?;
            }
            self.take(operator.len());
            let right_path = self.inner(right)?;
            self.take(right.len());
            Step::Compare(left_path, operator.to_owned(), right_path)
        } else {
            let path = self.inner(inside)?;
            self.take(inside.len());
            Step::Exists(path)
        };
        if self.eat(")]") { Ok(step) } else { Err(self.expected(")]")) }
    }

    fn literal(&mut self, first: char) -> Result<Step, Error> {
        const EXPECTED: &str = "a dot, a bracket, a quoted string, a number or a boolean";
        let (length, value) = if first == '"' || first == '\'' {
            let length = quoted_length(self.rest, first).ok_or_else(|| self.expected("a string that ends"))?;
            (length, unescape(&self.rest[1..length - 1], first).map(Value::from))
        } else if first == '+' || first == '-' || first.is_ascii_digit() {
            let after = self.rest[1..].trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
            let text = &self.rest[..self.rest.len() - after.len()];
            let integer = text.parse::<i64>().map(Value::from);
            (text.len(), integer.or_else(|_| text.parse::<f64>().map(Value::from)).ok())
        } else if starts_word(first) {
            let length = self.length_until(ends_word);
            let Ok(boolean) = self.rest[..length].parse::<bool>() else {
                self.useless(EXPECTED)?;
                self.take(length);
                return Ok(Step::Word);
            };
            (length, Some(boolean.into()))
        } else {
            (0, None)
        };
        let value = value.ok_or_else(|| self.expected(EXPECTED))?;
        self.take(length);
        Ok(Step::Literal(value))
    }
}

fn starts_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn ends_word(c: char) -> bool {
    " \t\r\n.,[]$@{}".contains(c)
}

fn slice(text: &str) -> Option<Slice> {
    let mut numbers = Vec::new();
    for part in if text == "*" { ":" } else { text }.split(':') {
        if part.starts_with('+') {
            return None;
        }
        numbers.push(if part.is_empty() { None } else { Some(part.parse::<i64>().ok()?) });
    }
    let start = numbers[0].unwrap_or(0);
    let (end, stride) = match numbers[1..] {
        [] if start == -1 => (None, None),
        [] => (Some(start.wrapping_add(1)), None),
        [end] => (end, None),
        [end, stride] => (end, stride),
        _ => return None,
    };
    Some(Slice { start, end, stride: stride.unwrap_or(1) })
}

/// The text up to a filter's `)`. Only the first quoted string may hold one.
fn filter_text(text: &str) -> Option<&str> {
    let mut from = 0;
    let first = text.find([')', '"', '\''])?;
    if let Some(quote @ ('"' | '\'')) = text[first..].chars().next() {
        from = first + quoted_length(&text[first..], quote)?;
    }
    let inside = &text[..from + text[from..].find(')')?];
    if inside.contains('\n') { None } else { Some(inside) }
}

/// Cuts at the first operator, even one within quotes. Neither side may be empty.
fn comparison(text: &str) -> Option<(&str, &str, &str)> {
    let (left, rest) = text.split_at(text.find(OPERATOR)?);
    let length = rest.find(|c| !OPERATOR.contains(&c)).unwrap_or(rest.len() - 1);
    let (operator, right) = rest.split_at(length);
    if left.is_empty() || operator.is_empty() { None } else { Some((left, operator, right)) }
}

/// With both quotes. One that follows a backslash never ends the string, even if the backslash is itself escaped.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let line = text.split('\n').next()?;
    let mut quotes = line.match_indices(quote).skip(1);
    let (end, _) = quotes.find(|(at, _)| !line[..*at].ends_with('\\'))?;
    Some(end + 1)
}

/// The escapes that Go shares with JSON.
fn unescape(text: &str, quote: char) -> Option<String> {
    let inside = if quote == '"' { text.to_owned() } else { text.replace("\\'", "'").replace('"', "\\\"") };
    serde_json::from_str(&format!("\"{inside}\"")).ok()
}
