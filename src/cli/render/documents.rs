//! JSON and YAML for a terminal.

use serde::Serialize;
use statline_core::text::steers_terminal;

/// The same JSON, with an escape for each character that would steer a terminal. `json` is from serde_json, which
/// escapes only those below the space.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c > ' ' && steers_terminal(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// YAML that cannot steer a terminal, and that `kubectl apply` reads back as it was.
pub fn yaml(document: &impl Serialize) -> anyhow::Result<String> {
    let yaml = serde_saphyr::to_string(document)?;
    if !yaml.contains(|c| c != '\n' && c != '\t' && steers_terminal(c)) {
        return Ok(yaml);
    }
    // The YAML writer cannot be made to escape them. JSON is YAML too.
    Ok(escape_json(&serde_json::to_string_pretty(document)?) + "\n")
}

#[cfg(test)]
mod tests {
    use statline_core::text::one_line;

    use super::*;

    #[test]
    fn no_cell_json_or_yaml_steers_a_terminal_and_the_last_two_read_back_whole() {
        let steering = "\0\x07\x1b\r\x7f\u{85}\u{9b}\u{9d}\u{61c}\u{200b}\u{200f}\u{2028}\u{202e}\u{2067}\u{feff}";
        for c in steering.chars() {
            let text = format!("a{c}b");
            let document = serde_json::json!({ &text: [&text, format!("{text}\nline\n")] });
            let json = escape_json(&format!("{document:#}"));
            let yaml = yaml(&document).unwrap();
            let table = crate::cli::render::table::align(&[vec![text.clone()]]);
            for output in [&json, &yaml, &table, &one_line(&text, 9)] {
                assert!(!output.contains(c), "{output:?}");
            }
            assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap(), document);
            assert_eq!(fixtures::yaml(&yaml), document);
        }
        assert_eq!(yaml(&["rød می\u{200c}روم"]).unwrap(), "- rød می\u{200c}روم\n");
    }
}
