"""Puts all the mutants that cargo-mutants lists for a file into one text, each behind a switch."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

SWITCH = "llrefine_smt::switch"
LOGICAL = {b"&&", b"||"}
COMPARISONS = {b"==", b"!=", b"<", b"<=", b">", b">="}


@dataclass(frozen=True)
class Mutant:
    number: int
    file: str
    #: What it is called whatever line it is on: its file, its change, and its place among those with the same.
    name: str
    line: int
    function: str
    genre: str
    start: int
    end: int
    replacement: bytes


def read(listed: list[dict[str, Any]], sources: dict[str, bytes]) -> list[Mutant]:
    """The mutants of `cargo mutants --list --json`."""
    lines = {file: text.decode().splitlines(keepends=True) for file, text in sources.items()}
    seen: Counter[str] = Counter()
    mutants = []
    for number, it in enumerate(listed):
        file, span = it["file"], it["span"]
        start, end = (
            len(("".join(lines[file][: at["line"] - 1]) + lines[file][at["line"] - 1][: at["column"] - 1]).encode())
            for at in (span["start"], span["end"])
        )
        name = f"{file.removeprefix('crates/').replace('/src/', '/')}: {it['name'].split(': ', 1)[1]}"
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        function = it["function"]["function_name"] if it["function"] else ""
        line, replacement = span["start"]["line"], it["replacement"].encode()
        mutants.append(Mutant(number, file, name, line, function, it["genre"], start, end, replacement))
    return mutants


def ancestors(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, f"{node.type} has no {name}"
    return child


def operator_class(node: Node | None) -> str | None:
    if not node or node.type != "binary_expression":
        return None
    operator = field(node, "operator").text
    return "logic" if operator in LOGICAL else "comparison" if operator in COMPARISONS else "arithmetic"


def site(root: Node, mutant: Mutant) -> Node | None:
    """The smallest piece of syntax that the mutant's text can stand in for. There is none if it is not Rust."""
    around = list(ancestors(root.descendant_for_byte_range(mutant.start, mutant.end)))
    kinds = {"MatchArm": "match_arm", "StructField": "struct_expression", "UnaryOperator": "unary_expression"}
    if mutant.genre == "MatchArm":
        arms = next(it for it in around if it.type == "match_block").named_children
        if all(field(arm, "pattern").text != b"_" for arm in arms if arm.type == "match_arm"):
            return None
    if mutant.genre in kinds:
        return next(it for it in around if it.type == kinds[mutant.genre])
    if mutant.genre == "FnValue":
        return field(next(it for it in around if it.type == "function_item" and it.start_byte < mutant.start), "body")
    if mutant.genre == "MatchArmGuard":
        return field(next(it for it in around if it.type == "match_pattern"), "condition")
    node = around[1]
    # Another operator may bind in another way, so the whole chain is replaced.
    while operator_class(node) in ("logic", "arithmetic") and operator_class(node.parent) == operator_class(node):
        assert node.parent
        node = node.parent
    return None if node.type == "let_chain" else node


def marked(mutant: Mutant, text: bytes) -> bytes:
    return b"/*<%d*/%s/*>*/" % (mutant.number, text)


def mutant_at(woven: bytes, offset: int) -> int | None:
    """The mutant whose own text has this offset."""
    start = woven.rfind(b"/*<", 0, offset + 3)
    return int(woven[start + 3 : woven.index(b"*/", start)]) if 0 <= start and offset < woven.index(b"/*>", start) else None


def call(function: str, *arguments: object) -> bytes:
    return f"{SWITCH}::{function}({', '.join(f'&{it}' if isinstance(it, list) else str(it) for it in arguments)})".encode()


def weave_body(node: Node, body: bytes, mutants: list[Mutant]) -> bytes:
    assert node.parent
    result = node.parent.child_by_field_name("return_type")
    if result and (result.text or b"").startswith(b"impl Iterator"):
        steps = [b"let (own, is_kept) = (%s, %s);" % (body, call("none_of", [it.number for it in mutants]))]
        steps.append(b"let mut others = %s;" % call("room_for", "&own"))
        steps += [b"if %s { %s }" % (call("is", it.number), marked(it, b"others = %s.collect()" % it.replacement)) for it in mutants]
        return b"{ %s own.filter(move |_| is_kept).chain(others) }" % b" ".join(steps)
    exits = (b"if !%s { %s }" % (call("none_of", [it.number]), marked(it, b"return " + it.replacement)) for it in mutants)
    return b"{ %s %s" % (b" ".join(exits), body[1:])


def weave_expression(node: Node, source: bytes, original: bytes, mutants: list[Mutant]) -> bytes:
    def text(it: Mutant) -> bytes:
        after = source[it.end : node.end_byte]
        after = re.sub(rb"^\s*,", b"", after) if it.genre == "StructField" else after
        return marked(it, b"(%s %s %s)" % (source[node.start_byte : it.start], it.replacement, after))

    # These can only turn a condition one way, so a run in which it is already that way cannot show them.
    if_true, if_false = (
        [it.number for it in mutants if it.replacement in words] for words in ((b"&&", b"false"), (b"||", b"true"))
    )
    if if_true or if_false:
        original = b"%s::observe(%s, &%a, &%a)" % (SWITCH.encode(), original, if_true, if_false)
    tests = [b"!" + call("is", it) for it in if_true + if_false]
    tests.append(call("none_of", [it.number for it in mutants if it.number not in if_true + if_false]))
    arms = b"".join(b"_ if %s => %s," % (call("is", it.number), text(it)) for it in mutants)
    return b"(match () { _ if %s => %s, %s _ => unreachable!() })" % (b" && ".join(tests), original, arms)


def weave(source: bytes, mutants: list[Mutant]) -> tuple[bytes, list[Mutant]]:
    """The text with the mutants in it, and those that do not parse."""
    root = Parser(Language(tree_sitter_rust.language())).parse(source).root_node
    sites: dict[Node | None, list[Mutant]] = defaultdict(list)
    for mutant in mutants:
        sites[site(root, mutant)].append(mutant)
    changed = {above for node in sites for above in ancestors(node)}

    def text(node: Node) -> bytes:
        if node not in changed:
            return source[node.start_byte : node.end_byte]
        own, parts, position = sites.get(node, []), [], node.start_byte
        for child in node.children:
            parts += [source[position : child.start_byte], text(child)]
            if own and node.type == "match_arm" and child.type == "match_pattern":
                parts.append(marked(own[0], b" if " + call("none_of", [own[0].number])))
            position = child.end_byte
        whole = b"".join(parts) + source[position : node.end_byte]
        if not own or node.type == "match_arm":
            return whole
        return weave_body(node, whole, own) if own[0].genre == "FnValue" else weave_expression(node, source, whole, own)

    return source[: root.start_byte] + text(root), sites.get(None, [])
