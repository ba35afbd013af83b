//! Scripts with TypeScript's types run as they would without them.

use crate::Rig;

#[test]
fn types_are_removed_wherever_they_stand() {
    let rig = Rig::new();
    for (code, value) in [
        ("const n: number = 1; n", "1"),
        ("let later!: string, other: {a: 1} | null = null; later = 'x'; [later, other]", r#"["x",null]"#),
        ("const {a, b = 2}: {a: number; b?: number} = {a: 1}; a + b", "3"),
        ("new Set<String>([1, 2]).size", "2"),
        ("[...new Set<String>([1, 2])]", "[1,2]"),
        ("new Map<Foo, Bar>([[1, 2]]).get(1)", "2"),
        ("[1, 2].map<string>(String)", r#"["1","2"]"#),
        ("await Promise.resolve<string | null>('a')", r#""a""#),
        ("function f<T>(this: void, x: T, y?: number, ...z: T[]): T { return x } f<number>(4)", "4"),
        ("function g(x: 1): 1;\nfunction g(x: any) { return x }\ng(5)", "5"),
        ("const h = async <\nT,\n>(x: T): Promise<{\nx: T\n}> => ({x}); await h(6)", r#"{"x":6}"#),
        ("[1].filter((x): x is number => x > 0)", "[1]"),
        ("interface Row { a: string }\ntype Rows = Row[]\ndeclare const no: Rows\ntypeof no", r#""undefined""#),
        ("({a: 1} as const satisfies object as any)!.a!", "1"),
        ("const list = [7] as number[]\n[8].length; list", "[7]"),
        ("(() => <any>{a: 1})()", r#"{"a":1}"#),
        ("const o: any = {}; (o as any).a = 1; o!.b! = 2; o", r#"{"a":1,"b":2}"#),
        ("try { throw 9 } catch (error: unknown) { error as number }", "9"),
        ("for (const é of ['世'] as string[]) var kept: string = é; kept", r#""世""#),
        ("`${1 as number}: not <a> type as such`", r#""1: not <a> type as such""#),
        (
            "abstract class Base<T> { abstract size(): number; protected static readonly one: number = 1 }
             class Box extends Base<string> implements Foo, Bar<1> {
                 [key: string]: any
                 declare gone: string
                 private items?: string[] = ['a']
                 private ['b']!: number
                 public override size?(): number { return this.items!.length + Box.one }
             }
             [new Box().size(), Object.keys(new Box())]",
            r#"[2,["items","b"]]"#,
        ),
    ] {
        assert_eq!(rig.value(code), value, "{code}");
    }
}

#[test]
fn comparisons_stay_comparisons() {
    let rig = Rig::new();
    rig.value("const a = 1, b = 2, c = 4, d = 3");
    assert_eq!(rig.value("[a < b, c > (d)]"), "[true,true]");
    assert_eq!(rig.value("a < b | c > (d)"), "1");
    assert_eq!(rig.value("a < b && c > (d)"), "true");
    assert_eq!(rig.value("a ? (b) : c => d"), "2");
}

#[test]
fn an_error_after_types_is_on_its_own_line() {
    let code = "interface A {\na: 1\n}\nconst f = (\n): {\na: 1\n} => nope\nf()";
    assert_eq!(Rig::new().run(code).failure.unwrap().line, Some(7));
}

#[test]
fn what_is_more_than_a_type_is_refused() {
    insta::assert_snapshot!(Rig::new().transcript(&[
        "console.log('ran');\nenum Colour { Red }",
        "namespace N { export const a = 1 }",
        "class A { constructor(private a: number) {} }",
        "import type { App } from 'glovebox'",
        "const n: number = 1;\nconst m: number = ;",
    ]));
}
