"""How C and C++ bind names. Every file is taken to include every header."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from gitdocs.model.references import (
    ANYTHING,
    CALLS,
    CLASS,
    EACH,
    FUNCTION,
    GLOBAL,
    IMPORTS,
    INSIDE,
    LIST_OF,
    MAP_OF,
    MODULE,
    SYMBOL,
    TYPEDEF,
    USES,
    VARIABLE,
    WILDCARDS,
    Linking,
    Values,
    join,
)
from gitdocs.syntax.references import expressions as ex
from gitdocs.syntax.references import statements as st
from gitdocs.syntax.references.expressions import all_of, words
from gitdocs.syntax.references.parts import code, others, pick, pick_all
from gitdocs.syntax.references.reader import Reader, Reading, Scope, step
from gitdocs.syntax.references.suffixes import by_suffix, file_name

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = words("identifier field_identifier type_identifier qualified_identifier operator_name destructor_name")
_CALLED = re.compile(r"(?<![\w.>#])([A-Za-z_]\w*)(\s*\()?")
_NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|/\*.*?\*/|//.*', re.DOTALL)
_CASTS = words("static_cast dynamic_cast reinterpret_cast const_cast")
_FIXTURES = words("TEST_F TEST_P")
_MAKERS = words("make_unique make_shared")


def _include(r: Reader, node: Node, role: int) -> Values:
    if path := pick(node, "path"):
        r.refer(((MODULE, r.text(path)[1:-1]),), IMPORTS, node)
    return ()


def _macro(r: Reader, node: Node, role: int) -> Values:
    """Read a macro's definition. Its text is not parsed, so the names in it are found by a regular expression."""
    name, value, listed = pick(node, "name"), pick(node, "value"), pick(node, "parameters")
    if name is None or value is None:
        return ()
    r.define(FUNCTION if listed else VARIABLE, name, scope=r.file).values = ANYTHING
    bound_names = {r.text(child) for child in (name, *(code(listed) if listed else ()))}
    for match in _CALLED.finditer(_NOT_CODE.sub("", r.text(value))):
        if match[1] not in bound_names and (match[2] or match[1].isupper()):
            r.mention(match[1], value, CALLS if match[2] else USES)
    return ()


def _unwrap(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """Return the name in a declarator, and the function declarator directly around that name."""
    function = None
    while declarator and declarator.type not in _NAMES:
        function = declarator if declarator.type == "function_declarator" else None
        declarator = pick(declarator, "declarator") or pick(
            declarator, 0 if declarator.type == "template_function" else -1
        )
    return declarator, function


def _is_static(r: Reader, node: Node) -> bool:
    said = [r.text(word) for word in pick_all(node, "@storage_class_specifier")]
    return "static" in said and "inline" not in said and r.scope.kind != CLASS


def _home(r: Reader, name: Node) -> tuple[Scope, Node]:
    """Return the scope in which `A::B::name` is defined, and the node of its last name."""
    names = []
    while name.type == "qualified_identifier" and (inner := pick(name, "name")):
        names += st.dotted_text(r, pick(name, "scope"))[:1]
        name = inner
    if not names:
        return r.scope, name
    using = (binding.values[0][2:] for binding in r.scope.names.get(WILDCARDS, ()) if binding.values)
    opened = [namespace for namespace in using if namespace != ("std",)]
    if len(opened) == 1 and not r.scope.key and names[0] != opened[0][0] and not r.type_label(names[0]):
        names[:0] = opened[0]
    return r.table(CLASS, join(r.scope.key, ".".join(names))), name


def _function(r: Reader, node: Node, name: Node, declarator: Node) -> None:
    kind, body = pick(node, "type"), pick(node, "body")
    home, name = _home(r, name)
    if not kind and r.text(name) in _FIXTURES:  # the body of `TEST_F(Fixture, Name)` is a method
        home = r.table(CLASS, join(r.scope.key, "".join(st.dotted_text(r, declarator)[1:2])))
    # A constructor has no type, and is reached through its class.
    scope = st.open_function(r, name if kind else None, scope=home)
    assert scope.binding
    scope.binding.weak = node.type != "function_definition"
    scope.binding.private = scope.binding.private or _is_static(r, node)
    rest = [*pick_all(node.parent or node, "@template_parameter_list"), *pick_all(declarator, "parameters")]
    rest += pick_all(node, "@field_initializer_list")
    r.postpone(scope, lambda: st.read_function(r, rest, kind, body))


def _definition(r: Reader, node: Node, role: int) -> Values:
    name, declarator = _unwrap(pick(node, "declarator"))
    if name and declarator:
        _function(r, node, name, declarator)
    else:
        r.postpone(st.open_function(r, None), lambda: r.visit_all(pick_all(node, "body")))
    return ()


def _declaration(r: Reader, node: Node, role: int) -> Values:
    kind = pick(node, "type")
    declared = None
    for declarator in pick_all(node, "declarator") or [node]:
        name, function = _unwrap(declarator) if declarator is not node else (None, None)
        if name and function and r.scope.kind != FUNCTION:
            _function(r, node, name, function)
            continue
        value = pick(declarator, "value") or pick(node, "default_value") or function
        if declared is None:
            constructed = value and value.type in ("argument_list", "function_declarator")
            declared = r.instance_of(kind, CALLS if constructed else USES)
        values = r.visit(value) if value and not function else ANYTHING
        r.visit(pick(declarator, "size"))
        for argument in (
            pick_all(pick(function, "parameters") or function, "@parameter_declaration") if function else ()
        ):
            r.visit(pick(argument, "type"))  # `Type name(argument)` reads as a function's declaration
        if name and name.type != "qualified_identifier":
            binding = r.declare(name, values if declared == ANYTHING else declared, typed=declared != ANYTHING)
            binding.private = _is_static(r, node)
    return ()


def _parameters(r: Reader, node: Node, role: int) -> Values:
    for child in node.children:
        if child.type in ("variadic_parameter", "variadic_parameter_declaration", "..."):
            st.count_parameter(r, rest=True)
        elif child.type.endswith("parameter_declaration") and r.text(child) != "void":
            st.count_parameter(r, optional=child.type.startswith("optional"))
            r.visit(pick(child, "default_value"))
            values = r.instance_of(pick(child, "type"))
            if name := _unwrap(pick(child, "declarator"))[0]:
                r.declare(name, values, typed=True)
    return ()


def _typedef(r: Reader, node: Node, role: int) -> Values:
    kind = pick(node, "type")
    values = r.instance_of(kind)
    tag = pick(kind, "name") if kind and pick(kind, "body") else None
    for name in filter(None, (_unwrap(child)[0] for child in pick_all(node, "declarator"))):
        label = r.label(name, r.text(name))
        if tag and (binding := r.binding(r.text(tag))):
            binding.label = binding.label or label
        if not tag or r.text(tag) != r.text(name):
            r.define(TYPEDEF, name).values = values
    return ()


def _record(r: Reader, node: Node, role: int) -> Values:
    name, body = pick(node, "name"), pick(node, "body")
    if body is None:
        forward = node.parent and node.parent.type in ("translation_unit", "declaration_list")
        return () if forward else r.visit_type(name, role)
    bases = st.inherit(r, pick_all(node, "@base_class_clause"))
    outer = r.scope
    if name:
        r.scope, name = _home(r, name)
    scope = st.open_class(r, name and (pick(name, "name") or name))
    r.scope = outer
    assert scope.binding
    scope.binding.values = bases
    parameters = pick_all(node.parent or node, "@template_parameter_list")
    r.within(scope, lambda: r.visit_all(parameters + body.named_children))
    if not name and outer.binding and outer.kind == CLASS and node.parent and not pick(node.parent, "declarator"):
        outer.binding.values += ((SYMBOL, scope.key),)  # the members of a nameless union are its holder's
    return ((SYMBOL, scope.key),)


def _enum(r: Reader, node: Node, role: int) -> Values:
    name, body = pick(node, "name"), pick(node, "body")
    if body is None:
        return r.visit_type(name, role)
    scope = st.open_class(r, name)
    homes = [scope] if pick(node, "@class|struct") else [scope, r.scope]
    for enumerator in pick_all(body, "@enumerator"):
        r.visit(pick(enumerator, "value"))
        for home in homes if (constant := pick(enumerator, "name")) else ():
            assert constant
            r.define(VARIABLE, constant, scope=home)
    return ((SYMBOL, scope.key),)


def _field(r: Reader, node: Node, role: int) -> Values:
    values = r.visit(pick(node, "argument"))
    return _inner(r, step(values, INSIDE) if pick(node, "@->") else values, pick(node, "field"), role)


def _inner(r: Reader, values: Values | None, node: Node | None, role: int) -> Values:
    """Read a name that may be qualified or have template arguments. Unless `values` is None, it is their member."""
    if node is None:
        return ANYTHING
    if node.type == "qualified_identifier":
        scope = pick(node, "scope")
        return _inner(r, _inner(r, values, scope, USES) if scope else ((GLOBAL, ""),), pick(node, "name"), role)
    name, arguments = pick(node, "name"), pick(node, "arguments")
    if name and arguments:
        given = code(arguments)
        if given and r.text(name) in _CASTS | _MAKERS:
            made = r.instance_of(given[0], CALLS if r.text(name) in _MAKERS else USES)
            r.subject = step(made, LIST_OF) if r.text(name) in _MAKERS else made
            return ()
        return ex.applied(r, name, _inner(r, values, name, role), given)
    return r.mention(r.text(node), node, role) if values is None else r.member(values, node, role)


def _name(r: Reader, node: Node, role: int) -> Values:
    return _inner(r, None, node, role)


def _call(r: Reader, node: Node, role: int) -> Values:
    count, callee = ex.arguments_of(r, pick(node, "arguments")), pick(node, "function")
    r.subject = ()
    values = ex.invoke(r, callee, count)
    made, r.subject = r.subject, ()
    return made or values


def _initializer(r: Reader, node: Node, role: int) -> Values:
    name, *rest = code(node)
    r.visit_all(rest)
    _name(r, name, USES)
    return ()


def _loop(r: Reader, node: Node, role: int) -> Values:
    items = r.visit(pick(node, "right"))
    st.bind_typed(r, _unwrap(pick(node, "declarator"))[0], pick(node, "type"), step(items, EACH) or ANYTHING)
    return r.visit(pick(node, "body"))


def _namespace(r: Reader, node: Node, role: int) -> Values:
    scope = st.open_space(r, st.dotted_text(r, pick(node, "name")))
    r.within(scope, lambda: r.visit_all(pick_all(node, "body")))
    return ()


def _using(r: Reader, node: Node, role: int) -> Values:
    path = st.dotted_text(r, pick(node, -1))
    if pick(node, "@namespace"):
        st.import_name(r, node, [*path, "*"])
    elif path and r.scope.kind != CLASS:
        r.alias(path[-1], r.visit(pick(node, -1), IMPORTS))
    return ()


def _template(r: Reader, node: Node, role: int) -> Values:
    r.visit_all(others(node, pick(node, "parameters")))
    return ()


def _conditional(r: Reader, node: Node, role: int) -> Values:
    r.visit_all(others(node, pick(node, "name"), pick(node, "condition")))
    return ()


READING = Reading(
    forms={
        **all_of("identifier type_identifier", ex.name),
        **all_of("qualified_identifier template_type template_function", _name),
        "this": ex.this,
        "field_expression": _field,
        "call_expression": _call,
        "new_expression": ex.construct("type"),
        **all_of("subscript_expression pointer_expression", ex.inside("argument")),
        **all_of("cast_expression compound_literal_expression", ex.cast("type")),
        "conditional_expression": ex.choice("condition"),
        "parenthesized_expression": ex.through(0),
        "type_descriptor": ex.through("type"),
        "base_class_clause": ex.any_child,
        **all_of("string_literal number_literal primitive_type sized_type_specifier access_specifier", ex.nothing),
        "friend_declaration": ex.nothing,
        **all_of("compound_statement for_statement if_statement while_statement catch_clause", st.block),
        "for_range_loop": st.scoped(_loop),
        **all_of("declaration field_declaration", _declaration),
        "parameter_list": _parameters,
        **all_of("type_parameter_declaration optional_type_parameter_declaration", st.type_parameter(0)),
        **all_of("lambda_expression", st.closure()),
        "function_definition": _definition,
        "field_initializer": _initializer,
        **all_of("struct_specifier class_specifier union_specifier", _record),
        "enum_specifier": _enum,
        "type_definition": _typedef,
        "alias_declaration": st.type_alias("name", "type"),
        "template_declaration": _template,
        "namespace_definition": _namespace,
        "using_declaration": _using,
        "preproc_include": _include,
        **all_of("preproc_def preproc_function_def", _macro),
        **all_of("preproc_if preproc_ifdef preproc_elif", _conditional),
    },
    builtins=words("std NULL sizeof if while for switch return defined"),
    generics={
        **dict.fromkeys(words("unique_ptr shared_ptr optional vector list deque set array span"), LIST_OF),
        **dict.fromkeys(words("map unordered_map"), MAP_OF),
    },
    implicit_self=True,
    overloads=True,
)

LINKING = Linking(
    family="c",
    unit=lambda path: "/c",
    locate=by_suffix,
    index_entries=file_name,
    nested_spaces=True,
    prototypes=True,
    element_methods=words("get at front back value release"),
)
