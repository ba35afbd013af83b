//! Bindings, output and timers.

use glovebox_session::Part;
use insta::assert_snapshot;

use crate::Rig;

#[test]
fn bindings_last_and_can_be_declared_again() {
    let rig = Rig::new();
    rig.value("const a = 1; let [b] = [2]; var c = 3; function d() { return a } class E { f = 5 }");
    assert_eq!(rig.value("[a, b, c, d(), new E().f]"), "[1,2,3,1,5]");
    rig.value("let a = await Promise.resolve(6); class b {}; const E = 7");
    assert_eq!(rig.value("return [d(), typeof b, E]"), r#"[6,"function",7]"#);
}

#[test]
fn bindings_made_before_an_error_last() {
    let rig = Rig::new();
    assert!(rig.run("const kept = 1; null.x; const lost = 2").failure.is_some());
    assert_eq!(rig.value("[kept, typeof lost]"), r#"[1,"undefined"]"#);
}

#[test]
fn a_binding_named_like_a_builtin_breaks_nothing() {
    let rig = Rig::with_app();
    rig.value("const Map = 1, JSON = 2, Object = 3, Promise = 4, Error = 5, name = 6");
    assert_eq!(rig.value("await sleep(1); (await app.find('Bold')).name"), r#""Bold""#);
}

#[test]
fn a_saved_file_runs_like_a_clean_script() {
    let outcome =
        Rig::new().run("\u{feff}#!/usr/bin/env glovebox\r\nconst a = `x\r\ny`;\r\nthrow a");
    let failure = outcome.failure.unwrap();
    assert_eq!((failure.line, failure.message.as_str()), (Some(4), "x\ny"));
    assert_eq!(Rig::new().value("```js\r\n6 * 7\r\n```\r\n"), "42");
}

#[test]
fn values_print_in_few_tokens() {
    assert_snapshot!(Rig::new().transcript(&[
        "console.log('a', 1, [2, 'b']); ({c: new Map([[1, 2n]]), 'd e': null})",
        "{a: 1}",
        "gb",
        "Object.getOwnPropertyNames(globalThis).filter((name) => /^__|Deno/.test(name))",
        "const loop = {}; loop.self = loop; loop",
        "''",
        "console.log('\\x1b[2Jcleared')",
        "setTimeout(() => console.log('second'), 5); console.log('first')",
        "await Promise.race([sleep(600000), sleep(1)]); 'the loser holds nothing open'",
        "setInterval(() => {}, 1000); 1",
    ]));
}

#[test]
fn images_keep_their_place_in_the_output() {
    let code = "console.log(1); nodeRepl.emitImage(await app.getScreenshot()); 2";
    let (text, png) = (|it: &str| Part::Text(it.into()), Part::Png(b"\x89PNG".into()));
    assert_eq!(Rig::with_app().run(code).parts, [text("1"), png, text("2")]);
}

#[test]
fn help_has_an_overview_and_a_page_for_each_call() {
    let rig = Rig::with_app();
    assert_snapshot!(rig.transcript(&["help()", "help('app.Click()')", "help('clik')"]));
    let methods = "Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(app)))";
    let own = ".filter(([key, {value}]) => key === value.name).map(([key]) => key)";
    let undocumented = ".filter((name) => { try { help(name) } catch { return true } })";
    let left = rig.value(&format!("{methods}{own}{undocumented}"));
    assert_eq!(left, r#"["getAXStateAndScreenshot","_firstMissing","_audit","_attributes"]"#);
}

#[test]
fn the_tool_description() {
    assert_snapshot!(glovebox_session::tool_description());
}
