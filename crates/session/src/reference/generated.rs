//! The files that are made from the reference, and the tests that they are current.

use std::path::Path;
use std::{env, fs};

use super::{CallDoc, REFERENCE, TYPES, calls, fenced};

const SOURCE: &str = "crates/session/src/reference";

fn type_declarations() -> String {
    let members = |owner: &str, indent: &str, keyword: &str| -> String {
        let owned = calls().filter(|call| call.path().strip_suffix(call.name()) == Some(owner));
        let declare = |call: &CallDoc| {
            let (text, signature) =
                (call.text.trim().replace('\n', " "), &call.signature[owner.len()..]);
            format!("{indent}/** {text} */\n{indent}{keyword}{signature};\n")
        };
        owned.map(declare).collect()
    };
    format!(
        "// The globals of a glovebox script, for use without the DOM library.\n\
         // Generated from {SOURCE}.\n\n\
         interface App {{\n{}}}\n\n{TYPES}\ndeclare const gb: {{\n{}}};\n\n{}\
         declare const console: {{ log(...values: unknown[]): void }};\n",
        members("app.", "  ", ""),
        members("gb.", "  ", ""),
        members("", "", "declare function "),
    )
}

fn manual() -> String {
    let mut page = format!("<!-- Generated from {SOURCE}. -->\n\n# The script API\n\n");
    page += REFERENCE.introduction.trim();
    page += "\n\n`help()` prints this reference in a session, and the package holds it as \
             `glovebox/glovebox.d.ts`.\n[Recipes](recipes.md) has whole jobs.";
    let describe = |call: &CallDoc| {
        let CallDoc { signature, text, example } = call;
        format!("### {}\n\n`{signature}`\n\n{}\n\n{}", call.path(), text.trim(), fenced(example))
    };
    for topic in &REFERENCE.topics {
        page += &format!("\n\n## {}\n\n{}", topic.title, topic.page(describe));
    }
    format!("{page}\n\n## Types\n\n```ts\n{TYPES}```\n")
}

/// The switch that rewrites snapshots rewrites these too.
fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, text).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|held| held == text);
    assert!(is_current, "{file} is stale: INSTA_UPDATE=always cargo test -p glovebox-session");
}

#[test]
fn the_manual_is_current() {
    assert_current("docs/api.md", &manual());
}

#[test]
fn the_type_declarations_are_current() {
    assert_current("python/glovebox/glovebox.d.ts", &type_declarations());
}

#[test]
fn the_python_app_is_current() {
    assert_current("python/glovebox/_api/app.py", &super::python::app_module());
}
