//! `help()`, `docs/api.md` and `glovebox.d.ts`, all from `api.toml`.

#[cfg(test)]
mod generated;
#[cfg(test)]
mod python;

use std::sync::LazyLock;

use glovebox_protocol::{Error, ErrorKind, Result};
use serde::Deserialize;

use crate::limits;
use crate::nearest::nearest;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ApiReference {
    introduction: String,
    #[serde(rename = "topic")]
    topics: Vec<Topic>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Topic {
    name: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the manual has headings"))]
    title: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    example: String,
    #[serde(default, rename = "call")]
    calls: Vec<CallDoc>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallDoc {
    /// In TypeScript, after its owner: `app.hover(target: Target): Promise<void>`.
    signature: String,
    text: String,
    example: String,
}

const TYPES: &str = include_str!("types.d.ts");

static REFERENCE: LazyLock<ApiReference> = LazyLock::new(|| {
    let figures = [
        ("{script_mib}", limits::SCRIPT_BYTES >> 20),
        ("{nesting}", limits::NESTING),
        ("{heap_mib}", limits::HEAP_BYTES >> 20),
        ("{output_kib}", limits::OUTPUT_BYTES >> 10),
        ("{images}", limits::IMAGES),
        ("{exact_name_wait_ms}", limits::EXACT_NAME_WAIT.as_millis() as usize),
        ("{max_tokens}", glovebox_tree::DEFAULT_MAX_TOKENS),
        ("{table_rows}", limits::TABLE_ROWS as usize),
        ("{target_wait_s}", limits::TARGET_WAIT_MS as usize / 1000),
    ];
    let source =
        figures.iter().fold(include_str!("api.toml").to_owned(), |text, (name, figure)| {
            text.replace(name, &figure.to_string())
        });
    toml::from_str(&source).expect("api.toml is checked by the tests")
});

impl CallDoc {
    /// Such as `app.hover`.
    fn path(&self) -> &str {
        self.signature.split('(').next().unwrap_or_default()
    }

    fn name(&self) -> &str {
        self.path().rsplit('.').next().unwrap_or_default()
    }

    fn help(&self) -> String {
        format!("{}\n{}\n{}", self.signature, self.text.trim(), fenced(&self.example))
    }
}

fn fenced(example: &str) -> String {
    format!("```js\n{}\n```", example.trim())
}

impl Topic {
    /// Its text and example, then each call as `describe` puts it.
    fn page(&self, describe: impl Fn(&CallDoc) -> String) -> String {
        let text = (!self.text.is_empty()).then(|| self.text.trim().to_owned());
        let example = (!self.example.is_empty()).then(|| fenced(&self.example));
        let calls = self.calls.iter().map(describe);
        text.into_iter().chain(example).chain(calls).collect::<Vec<_>>().join("\n\n")
    }
}

fn calls() -> impl Iterator<Item = &'static CallDoc> {
    REFERENCE.topics.iter().flat_map(|topic| &topic.calls)
}

/// What `help(topic)` prints: the overview, a topic, or one call.
pub fn help(topic: Option<&str>) -> Result<String> {
    let Some(asked) = topic else { return Ok(overview()) };
    let name = asked.trim().trim_end_matches("()").rsplit('.').next().unwrap_or_default();
    let topics = || REFERENCE.topics.iter();
    if let Some(call) = calls().find(|call| call.name().eq_ignore_ascii_case(name)) {
        return Ok(call.help());
    }
    if let Some(topic) = topics().find(|topic| topic.name.eq_ignore_ascii_case(name)) {
        return Ok(topic.page(CallDoc::help));
    }
    if name.eq_ignore_ascii_case("types") {
        return Ok(TYPES.trim().to_owned());
    }
    let names = || topics().map(|topic| topic.name.as_str());
    let hint = match nearest(name, names().chain(calls().map(CallDoc::name))) {
        Some(nearest) => format!("Did you mean {nearest}?"),
        None => {
            format!("Pass a call's name, or one of: {}.", names().collect::<Vec<_>>().join(", "))
        }
    };
    Err(Error::new(ErrorKind::NotFound, format!("There is no help on {asked:?}."), hint))
}

fn overview() -> String {
    let mut page = REFERENCE.introduction.trim().to_owned();
    page += "\n\nhelp(topic) or help(call), such as help(\"click\"), says more:";
    for topic in &REFERENCE.topics {
        let names: Vec<_> = topic.calls.iter().map(CallDoc::path).collect();
        page += format!("\n{}: {}", topic.name, names.join(", ")).trim_end_matches(": ");
    }
    page + "\ntypes: the shapes of targets, queries and results"
}

/// The description of the MCP tool `js`.
pub fn tool_description() -> &'static str {
    include_str!("tool.txt").trim()
}
