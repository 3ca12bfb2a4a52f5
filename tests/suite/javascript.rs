//! What is particular to JavaScript and TypeScript.

use crate::support::*;

#[test]
#[ignore = "builds QuickJS"]
fn javascript_reads_input_in_each_of_nodes_ways() {
    let ways = [
        "process.stdout.write(require('fs').readFileSync('/dev/stdin').toString())",
        "require('readline').createInterface({ input: process.stdin }).on('line', line => console.log(line))",
        "let all = ''; process.stdin.on('data', part => all += part).on('end', () => process.stdout.write(all))",
        "import * as lines from 'node:readline';\nfor await (const line of lines.createInterface(process.stdin)) console.log('%s', line)",
    ];
    for way in ways {
        assert_eq!(answer(&source("a.js", way), "1 ä\n2\n"), "1 ä\n2\n", "{way}");
    }
}

#[test]
#[ignore = "builds QuickJS, and needs Node 20"]
fn values_are_laid_out_as_by_node() {
    assert_same_as_interpreter("node", "as_node/printing.js");
}

#[test]
#[ignore = "builds QuickJS, and needs Node 20"]
fn english_is_sorted_and_formatted_as_by_node() {
    assert_same_as_interpreter("node", "as_node/english.js");
}

#[test]
#[ignore = "builds QuickJS, and needs Node 20"]
fn values_are_cloned_and_work_is_put_off_as_by_node() {
    assert_same_as_interpreter("node", "as_node/cloning.js");
}

#[test]
#[ignore = "builds QuickJS"]
fn another_locale_is_refused_by_name() {
    let message = run(&source("a.js", "(1.5).toLocaleString('de-DE')")).report.message.unwrap();
    assert!(message.contains("RangeError") && message.contains("de-DE"), "{message}");
}

#[test]
#[ignore = "builds QuickJS"]
fn typescripts_own_constructs_become_code() {
    let text = "declare const require: any;
namespace Shapes { export const enum Kind { Round = 3, Square } }
class Box<T> { constructor(private readonly content: T) {} open(): T { return this.content!; } }
const line = require('fs').readFileSync(0, 'utf8') as string;
console.log(new Box<number>(Shapes.Kind.Square).open(), line satisfies string);";
    assert_eq!(answer(&source("a.ts", text), "x"), "4 x\n");
}
