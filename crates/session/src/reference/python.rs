//! `glovebox.App` and its types, translated from the reference's TypeScript.

use super::{TYPES, calls};

const HEAD: &str = r#""""`glovebox.App`. Generated from crates/session/src/reference."""

# fmt: off
# ruff: noqa
# mypy: disable-error-code="empty-body"

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Union

from glovebox._api.handle import Handle, Table, script_call
"#;

const CLASS: &str = r#"
Target = Union[int, Sequence[float], Element, Query, str, re.Pattern[str]]


class App(Handle):
    """A running app, from `Desktop.launch` or `Desktop.get_app`.

    It has the calls of the script API, with their options as keywords. `timeout` is in seconds.
    A call that fails raises `AppError`.
    """
"#;

/// Types that are plain data in results. Others are options, or written by the caller.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Argument,
    Result,
}

struct Field<'a> {
    name: &'a str,
    is_optional: bool,
    kind: &'a str,
}

pub fn app_module() -> String {
    let types = without_comments(TYPES);
    let methods: Vec<_> = calls().filter(|call| call.path().starts_with("app.")).collect();
    let mut module = HEAD.to_owned();
    let is_result = |name: &&str| {
        let returns = |signature: &str| signature.rsplit("): ").next().unwrap().contains(name);
        *name == "Frame" || (*name != "App" && calls().any(|call| returns(&call.signature)))
    };
    let names = types.split("interface ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    for name in names.filter(is_result) {
        module += &format!("\n\n@dataclass(frozen=True)\nclass {name}:\n");
        for field in members(name, &types) {
            let none = if field.is_optional { " | None" } else { "" };
            let kind = python_type(field.kind, Use::Result);
            module += &format!("    {}: {kind}{none}\n", snake_case(field.name));
        }
    }
    module += "\n\nclass Query(TypedDict, total=False):\n";
    for field in members("Query", &types) {
        module += &format!("    {}: {}\n", field.name, python_type(field.kind, Use::Argument));
    }
    module += "\n";
    module += CLASS;
    for call in methods {
        let (parameters, result) =
            call.signature[call.path().len() + 1..].rsplit_once("): ").unwrap();
        let parameters =
            split(parameters, ',').into_iter().map(field).flat_map(|it| declare(&it, &types));
        let parameters: Vec<_> = std::iter::once("self".to_owned()).chain(parameters).collect();
        let result = result.strip_prefix("Promise<").map_or(result, |it| &it[..it.len() - 1]);
        let text = call.text.trim().replace('\\', "\\\\").replace('\n', "\n        ");
        module += &format!(
            "\n    @script_call(\"{}\")\n    def {}({}) -> {}:\n        \"\"\"{text}\n        \"\"\"\n",
            call.name(),
            snake_case(call.name()),
            parameters.join(", "),
            python_type(result, Use::Result),
        );
    }
    module
}

/// A parameter in Python. The options become keywords.
fn declare(parameter: &Field, types: &str) -> Vec<String> {
    let one = |Field { name, is_optional, kind }: &Field| {
        let default = if *is_optional { " | None = None" } else { "" };
        format!("{}: {}{default}", snake_case(name), python_type(kind, Use::Argument))
    };
    if let Some(name) = parameter.name.strip_prefix("...") {
        let item = parameter.kind.trim_end_matches("[]");
        return vec![format!("*{name}: {}", python_type(item, Use::Argument))];
    }
    if parameter.name != "options" {
        return vec![one(parameter)];
    }
    std::iter::once("*".to_owned()).chain(members(parameter.kind, types).iter().map(one)).collect()
}

/// The fields of an interface, an object type, or several joined by `&`.
fn members<'a>(kind: &'a str, types: &'a str) -> Vec<Field<'a>> {
    let of_part = |part: &'a str| -> Vec<Field<'a>> {
        if let Some(body) = part.strip_prefix('{') {
            return split(&body[..body.len() - 1], ';').into_iter().map(field).collect();
        }
        let (_, rest) = types.split_once(&format!("interface {part} ")).expect(part);
        let (bases, body) = rest.split_at(rest.find('{').unwrap());
        let mut depths = depths(body).skip(1);
        let (end, ..) =
            depths.find(|&(_, character, depth)| character == '}' && depth == 0).unwrap();
        let bases = split(bases.trim_start_matches("extends"), ',');
        bases.into_iter().chain([&body[..=end]]).flat_map(|part| members(part, types)).collect()
    };
    split(kind, '&').into_iter().flat_map(of_part).collect()
}

fn field(text: &str) -> Field<'_> {
    let (name, kind) = text.split_once(':').expect(text);
    Field { name: name.trim_end_matches('?'), is_optional: name.ends_with('?'), kind: kind.trim() }
}

fn python_type(kind: &str, usage: Use) -> String {
    let parts = split(kind, '|');
    if parts.len() > 1 {
        let (words, others): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|it| it.starts_with('"'));
        let words = (!words.is_empty()).then(|| format!("Literal[{}]", words.join(", ")));
        let others = others.into_iter().map(|part| python_type(part, usage));
        return words.into_iter().chain(others).collect::<Vec<_>>().join(" | ");
    }
    match (kind, usage) {
        (_, Use::Result) if kind.starts_with("string[][] &") => "Table".into(),
        ("string", _) => "str".into(),
        ("number", Use::Argument) => "float".into(),
        ("number", Use::Result) => "int".into(),
        ("boolean", _) => "bool".into(),
        ("true", _) => "Literal[True]".into(),
        ("void" | "undefined" | "null", _) => "None".into(),
        ("RegExp", _) => "re.Pattern[str]".into(),
        ("Uint8Array", _) => "bytes".into(),
        _ if kind.ends_with("[]") => {
            let container = if usage == Use::Result { "list" } else { "Sequence" };
            format!("{container}[{}]", python_type(&kind[..kind.len() - 2], usage))
        }
        _ if kind.starts_with('(') => python_type(&kind[1..kind.len() - 1], usage),
        _ if kind.starts_with('"') => format!("Literal[{kind}]"),
        _ if kind.starts_with('[') => "Sequence[float]".into(),
        _ if kind.starts_with('{') => "dict[str, Any]".into(),
        _ => kind.into(),
    }
}

/// Each character, with how many brackets are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |depth, (at, character)| {
        *depth += i32::from("([{<".contains(character)) - i32::from(")]}>".contains(character));
        Some((at, character, *depth))
    })
}

/// Splits outside brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let cuts = depths(text).filter(|&(_, character, depth)| character == separator && depth == 0);
    let mut start = 0;
    let parts = cuts.map(|(at, ..)| at).chain([text.len()]).map(|end| {
        let part = text[start..end].trim();
        start = end + 1;
        part
    });
    parts.filter(|part| !part.is_empty()).collect()
}

fn without_comments(text: &str) -> String {
    text.split("/**").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect()
}

fn snake_case(name: &str) -> String {
    let spelled = |letter: char| match letter.is_uppercase() {
        true => format!("_{}", letter.to_lowercase()),
        false => letter.to_string(),
    };
    let snake: String = name.replace("AX", "Ax").chars().map(spelled).collect();
    if ["from", "in", "as", "with"].contains(&name) { snake + "_" } else { snake }
}
