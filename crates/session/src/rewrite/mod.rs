//! Turns a script into an async function whose top-level bindings are globals, so that they last
//! and can be declared again. Every token stays on its line.

mod edits;
mod nesting;
mod typescript;

use std::thread;

use glovebox_protocol::{Error, ErrorKind};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use crate::limits;

pub struct Script {
    /// An expression whose value is the function.
    pub source: String,
    /// What it declares at its top level, in order.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub struct ParseError {
    pub error: Error,
    pub line: Option<u32>,
}

pub fn rewrite(code: &str) -> Result<Script, ParseError> {
    let limit =
        |cause, hint, line| ParseError { error: Error::new(ErrorKind::Limit, cause, hint), line };
    if code.len() > limits::SCRIPT_BYTES {
        let (size, most) = (code.len(), limits::SCRIPT_BYTES >> 20);
        let cause = format!("The script has {size} bytes, past the limit of {most} MiB.");
        return Err(limit(cause, "Split it over several calls: bindings last.", None));
    }
    // The language reads all three line ends alike, even inside a template.
    let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let code = unfenced(&code).unwrap_or(code);
    if let Some(offset) = nesting::too_deep_at(&code) {
        let cause = format!("The script nests more than {} brackets deep.", limits::NESTING);
        return Err(limit(cause, "Flatten it.", Some(line_at(&code, offset))));
    }
    // The parser recurses, as deep as once for each byte in a chain such as `!!!x`. Stack that it
    // doesn't touch costs nothing.
    let parser = thread::Builder::new().stack_size((8 << 20) + code.len() * 1024);
    let rewritten = thread::scope(|threads| {
        parser.spawn_scoped(threads, || object_or_statements(&code)).ok()?.join().ok()
    });
    rewritten.unwrap_or_else(|| {
        Err(limit("There is no room to parse the script.".into(), "Send a shorter one.", None))
    })
}

/// What is inside a Markdown code fence, on the same lines.
fn unfenced(code: &str) -> Option<String> {
    let (before, fenced) = code.trim_end().strip_suffix("\n```")?.split_once("```")?;
    let body = fenced.trim_start_matches(char::is_alphabetic);
    (before.trim().is_empty() && body.starts_with('\n')).then(|| format!("{before}{body}"))
}

/// As in a console, `{a: 1}` by itself is an object and not a block.
fn object_or_statements(code: &str) -> Result<Script, ParseError> {
    let braced = code.trim_start().starts_with('{') && code.trim_end().ends_with('}');
    let object = braced.then(|| parse(&format!("({code})")).ok()).flatten();
    object.map_or_else(|| parse(code), Ok)
}

/// JavaScript is read as such, unless it has type arguments that would pass for comparisons.
fn parse(code: &str) -> Result<Script, ParseError> {
    let allocator = Allocator::default();
    let plain = program(&allocator, code, SourceType::mjs());
    let may_have_type_arguments =
        code.split('>').skip(1).any(|it| it.trim_start().starts_with('('));
    if let (Ok(plain), false) = (&plain, may_have_type_arguments) {
        return script(code, plain);
    }
    let typed = program(&allocator, code, SourceType::ts().with_module(true));
    let typed = match (&plain, typed) {
        (_, Ok(typed)) => typed,
        (Ok(plain), Err(_)) => return script(code, plain),
        // The language whose parser came further is the one that was meant.
        (Err(plain), Err(typed)) if typed.offset > plain.offset => return Err(typed.report(code)),
        (Err(plain), Err(_)) => return Err(plain.report(code)),
    };
    let stripped = typescript::strip(code, &typed);
    if let (Ok(plain), false) = (&plain, stripped.has_plain_type_arguments) {
        return script(code, plain);
    }
    refuse_modules(code, &typed)?;
    let code = stripped.code.map_err(|it| {
        let cause = format!("TypeScript's types are ignored, but its {} can't run.", it.what);
        refusal(code, it.offset, cause, &format!("Nothing ran. {}", it.instead))
    })?;
    let plain = program(&allocator, &code, SourceType::mjs()).map_err(|it| it.report(&code))?;
    script(&code, &plain)
}

struct SyntaxError {
    offset: usize,
    message: String,
}

impl SyntaxError {
    fn report(&self, code: &str) -> ParseError {
        let cause = format!("{}, {}.", self.message, surroundings(code, self.offset));
        refusal(code, self.offset, cause, "Nothing ran.")
    }
}

fn program<'a>(
    allocator: &'a Allocator,
    code: &'a str,
    language: SourceType,
) -> Result<Program<'a>, SyntaxError> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, code, language).with_options(options).parse();
    if let Some(problem) = parsed.diagnostics.errors().next() {
        let label = problem.labels.iter().find(|label| label.primary()).or(problem.labels.first());
        let offset = label.map_or(code.len(), |label| label.offset() as usize);
        return Err(SyntaxError { offset, message: problem.message.trim_end_matches('.').into() });
    }
    Ok(parsed.program)
}

fn script(code: &str, program: &Program) -> Result<Script, ParseError> {
    refuse_modules(code, program)?;
    Ok(edits::apply(code, program))
}

fn refuse_modules(code: &str, program: &Program) -> Result<(), ParseError> {
    let Some(statement) = program.body.iter().find(|it| it.is_module_declaration()) else {
        return Ok(());
    };
    Err(refusal(
        code,
        statement.span().start as usize,
        "Scripts can't import or export: they have no modules, files, network or processes.".into(),
        "Nothing ran. `gb` is already defined, and top-level bindings last by themselves.",
    ))
}

fn refusal(code: &str, offset: usize, cause: String, hint: &str) -> ParseError {
    let error = Error::new(ErrorKind::Script, cause, hint);
    ParseError { error, line: Some(line_at(code, offset)) }
}

fn line_at(code: &str, offset: usize) -> u32 {
    code.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32 + 1
}

/// Scripts are often one long line, so a line number alone says little.
fn surroundings(code: &str, offset: usize) -> String {
    let rest = code[code.floor_char_boundary(offset)..].trim_start();
    match rest.lines().next() {
        Some(line) => format!("at `{}`", &line[..line.floor_char_boundary(30)]),
        None => "at the end of the script".to_owned(),
    }
}
