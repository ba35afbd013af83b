//! Removes TypeScript's types from a script, unchecked. Every other token stays on its line.

use std::cmp::Reverse;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionExpression, Class, ClassElement, Declaration, Program, Statement, TSType,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

const MODIFIERS: [&str; 5] = ["public", "protected", "private", "readonly", "override"];

/// Syntax that stands for code and not only for types, so that removing it would change the script.
pub struct NotErasable {
    pub offset: usize,
    pub what: &'static str,
    pub instead: &'static str,
}

pub struct Stripped {
    pub code: Result<String, NotErasable>,
    /// JavaScript reads `f<T>(x)` as two comparisons. This is set if nobody can have meant that.
    pub has_plain_type_arguments: bool,
}

pub fn strip(code: &str, program: &Program) -> Stripped {
    let mut stripper = Stripper { code, ..Stripper::default() };
    stripper.visit_program(program);
    Stripped { has_plain_type_arguments: stripper.has_plain_type_arguments, code: stripper.apply() }
}

enum Edit {
    /// The line breaks of what is replaced go between the two.
    Replace(&'static str, &'static str),
    Refuse {
        what: &'static str,
        instead: &'static str,
    },
}

#[derive(Default)]
struct Stripper<'c> {
    code: &'c str,
    /// An edit that starts inside another is dropped.
    edits: Vec<(Span, Edit)>,
    /// Where the statement or class member being visited ends.
    statement_end: Option<u32>,
    has_plain_type_arguments: bool,
}

impl Stripper<'_> {
    fn replace(&mut self, span: Span, text: &'static str) {
        self.edits.push((span, Edit::Replace(text, "")));
    }

    fn remove(&mut self, span: Span) {
        self.replace(span, " ");
    }

    fn refuse(&mut self, span: Span, what: &'static str, instead: &'static str) {
        self.edits.push((span, Edit::Refuse { what, instead }));
    }

    /// Removes the `?` or `!` that follows a name.
    fn remove_mark(&mut self, name: Span) {
        if let Some(distance) = self.code[name.end as usize..].find(['?', '!']) {
            self.remove(Span::sized(name.end + distance as u32, 1));
        }
    }

    /// Removes `as T` and its like. The next line could otherwise continue the statement.
    fn remove_suffix(&mut self, whole: Span, expression: Span) {
        let ends_statement = self.statement_end == Some(whole.end);
        self.replace(Span::new(expression.end, whole.end), if ends_statement { ";" } else { " " });
    }

    fn class_member(&mut self, member: Span, key: Span, is_marked: bool) {
        let mut offset = member.start;
        for word in
            Span::new(member.start, key.start).source_text(self.code).split([' ', '\t', '\n'])
        {
            if MODIFIERS.contains(&word) {
                let text = if offset == member.start { ";" } else { " " };
                self.replace(Span::sized(offset, word.len() as u32), text);
            }
            offset += word.len() as u32 + 1;
        }
        if is_marked {
            self.remove_mark(key);
        }
    }

    fn class(&mut self, class: &Class) {
        if class.r#abstract {
            self.replace(Span::sized(class.span.start, "abstract".len() as u32), ";");
        }
        if let (Some(first), Some(last)) = (class.implements.first(), class.implements.last())
            && let Some(keyword) = self.code[..first.span.start as usize].rfind("implements")
        {
            self.remove(Span::new(keyword as u32, last.span.end));
        }
    }

    /// No line may end after `async` or before `=>`, so the parentheses take the types' places.
    fn arrow(&mut self, arrow: &ArrowFunctionExpression) {
        let parameters = arrow.params.span;
        if let Some(types) = &arrow.type_parameters {
            self.replace(Span::new(types.span.start, parameters.start + 1), "(");
        }
        if let Some(returned) = &arrow.return_type {
            self.edits
                .push((Span::new(parameters.end - 1, returned.span.end), Edit::Replace("", ")")));
        }
    }

    fn apply(mut self) -> Result<String, NotErasable> {
        self.edits.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
        let (mut stripped, mut copied) = (String::new(), 0);
        for (span, edit) in self.edits {
            let offset = span.start as usize;
            match edit {
                _ if offset < copied => {}
                Edit::Refuse { what, instead } => {
                    return Err(NotErasable { offset, what, instead });
                }
                Edit::Replace(before, after) => {
                    stripped.extend([&self.code[copied..offset], before]);
                    stripped.extend(span.source_text(self.code).matches('\n'));
                    stripped += after;
                    copied = span.end as usize;
                }
            }
        }
        Ok(stripped + &self.code[copied..])
    }
}

/// `f(a < b, c > (d))` and `a < b | c > (d)` are fair JavaScript, unless `b` or `c` is `string` or such.
fn could_be_comparisons(types: &[TSType]) -> bool {
    let operands = match types {
        [TSType::TSUnionType(union)] => &union.types[..],
        [TSType::TSIntersectionType(intersection)] => &intersection.types[..],
        [_] => return false,
        several => several,
    };
    !operands.iter().any(TSType::is_keyword)
}

fn is_only_a_type(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        other => other.declare(),
    }
}

impl<'a> Visit<'a> for Stripper<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if statement.as_declaration().is_some_and(is_only_a_type) {
            return self.replace(statement.span(), ";");
        }
        let outer = self.statement_end.replace(statement.span().end);
        walk::walk_statement(self, statement);
        self.statement_end = outer;
    }

    fn visit_class_element(&mut self, member: &ClassElement<'a>) {
        let is_declared = matches!(member, ClassElement::PropertyDefinition(it) if it.declare);
        if is_declared || member.is_typescript_syntax() {
            return self.replace(member.span(), ";");
        }
        let outer = self.statement_end.replace(member.span().end);
        walk::walk_class_element(self, member);
        self.statement_end = outer;
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::TSTypeAnnotation(_)
            | AstKind::TSTypeParameterDeclaration(_)
            | AstKind::TSTypeParameterInstantiation(_) => self.remove(node.span()),
            AstKind::TSAsExpression(it) => self.remove_suffix(it.span, it.expression.span()),
            AstKind::TSSatisfiesExpression(it) => self.remove_suffix(it.span, it.expression.span()),
            AstKind::TSNonNullExpression(it) => self.remove_suffix(it.span, it.expression.span()),
            AstKind::TSTypeAssertion(it) => {
                self.replace(Span::new(it.span.start, it.expression.span().start), "(");
                self.replace(Span::empty(it.span.end), ")");
            }
            AstKind::TSThisParameter(it) => {
                let rest = &self.code[it.span.end as usize..];
                let rest = rest.trim_start().strip_prefix(',').unwrap_or(rest);
                self.remove(Span::new(it.span.start, (self.code.len() - rest.len()) as u32));
            }
            AstKind::FormalParameter(it) if it.has_modifier() => {
                self.refuse(it.span, "parameter properties", "Assign it in the constructor.");
            }
            AstKind::FormalParameter(it) if it.optional => self.remove_mark(it.pattern.span()),
            AstKind::VariableDeclarator(it) if it.definite => self.remove_mark(it.id.span()),
            AstKind::MethodDefinition(it) => self.class_member(it.span, it.key.span(), it.optional),
            AstKind::PropertyDefinition(it) => {
                self.class_member(it.span, it.key.span(), it.optional || it.definite);
            }
            AstKind::Class(it) => self.class(it),
            AstKind::ArrowFunctionExpression(it) => self.arrow(it),
            AstKind::TSEnumDeclaration(it) => self.refuse(it.span, "enums", "Use an object."),
            AstKind::TSNamespaceDeclaration(it) => {
                self.refuse(it.span, "namespaces", "Use an object.");
            }
            AstKind::NewExpression(it) => {
                self.has_plain_type_arguments |= it.type_arguments.is_some();
            }
            AstKind::CallExpression(it) => {
                self.has_plain_type_arguments |=
                    it.type_arguments.as_ref().is_some_and(|it| !could_be_comparisons(&it.params));
            }
            _ => {}
        }
    }
}
