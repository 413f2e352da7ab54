//! `statline eval`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{
    files::{self, Document},
    note, print,
};
use crate::{
    expr::{Bindings, Budget, Program},
    view,
};

#[derive(clap::Args)]
pub struct Args {
    /// A CEL expression, in which `self` is the object
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// A YAML or JSON file or folder of objects; - is standard input
    #[arg(short, long = "filename", value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let program = Program::compile(&args.expression, &["self"])?;
    let documents = files::objects(&args.files)?;
    let (total, mut failed) = (documents.len(), 0);
    for Document { origin, object } in documents {
        let mut subject = program.reads("self").cloned().unwrap_or_default().project(&object.to_string())?;
        view::hide(&mut subject, std::iter::empty());
        let mut bindings = Bindings::new(jiff::Timestamp::now());
        bindings.set("self", subject);
        let value = program.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION)).unwrap_or_else(|error| {
            note(format_args!("{origin}: {error}"));
            failed += 1;
            // Still a line, so that line N is about object N.
            serde_json::Value::Null
        });
        print(format_args!("{value}\n"))?;
    }
    ensure!(failed == 0, "the expression failed on {failed} of {total} object(s)");
    Ok(())
}
