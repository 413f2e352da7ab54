//! What JSON takes in memory once it is decoded for CEL, worked out from its text.
//!
//! A small map takes fifty times the size of its text, so the length of the text alone bounds nothing.

/// The most that is decoded for one object and its related objects together, in bytes.
pub const LIMIT: usize = 16 << 20;

/// The table of a map that has any member.
const MAP: usize = 256;
/// A key and its place in the table.
const MEMBER: usize = 80;
const VALUE: usize = 48;

/// An estimate, in bytes, that is the same on every machine.
pub fn decoded(json: &str) -> usize {
    let mut size = VALUE + json.len();
    let mut bytes = json.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => skip_string(&mut bytes),
            b'{' if bytes.peek() != Some(&b'}') => size += MAP + VALUE,
            b'[' | b',' => size += VALUE,
            b':' => size += MEMBER,
            _ => {}
        }
    }
    size
}

fn skip_string(bytes: &mut impl Iterator<Item = u8>) {
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => return,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
}

/// Says that what is read takes `size` bytes, which is too much.
pub fn refusal(size: usize) -> String {
    format!("what is read would take {} MiB of memory, and the limit is {} MiB", size.div_ceil(1 << 20), LIMIT >> 20)
}
